import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('users')
export class User {
  @PrimaryGeneratedColumn() id!: number;
  @Column() username!: string;
  @Column() email!: string;
  @Column() passwordHash!: string;
  /** Null until the link in the activation mail is followed. */
  @Column('datetime') activatedAt!: Date | null;
  @Column() createdAt!: Date;
}
