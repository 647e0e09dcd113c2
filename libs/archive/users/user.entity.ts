import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('users')
export class User {
  @PrimaryGeneratedColumn() id!: number;
  @Column() username!: string;
  @Column() email!: string;
  /** An address that has yet to be confirmed. */
  @Column('varchar') newEmail!: string | null;
  /** Blank matches no password. */
  @Column() passwordHash!: string;
  /** Logging in takes a code as well. */
  @Column({ insert: false }) hasTotp!: boolean;
  /** Null until the link in the activation mail is followed. */
  @Column('datetime') activatedAt!: Date | null;
  @Column() createdAt!: Date;
}
