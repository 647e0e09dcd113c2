import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { SkinKind } from '#text/css';

/** A style sheet: for works, which their readers see, or for the whole site, which only its owner sees. */
@Entity('skins')
export class Skin {
  @PrimaryGeneratedColumn() id!: number;
  /** Null for an approved skin whose maker has left. */
  @Column('bigint') userId!: number | null;
  @Column('varchar') kind!: SkinKind;
  @Column() title!: string;
  /** As it was typed, comments and all. */
  @Column('mediumtext') source!: string;
  @Column('mediumtext') css!: string;
  /** Anyone may use a work skin that was offered and that an admin has approved. */
  @Column('varchar') sharing!: 'private' | 'offered' | 'approved';
  @Column() edits!: number;
}
