import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** A name that a member posts under. */
@Entity('pseuds')
export class Pseud {
  @PrimaryGeneratedColumn() id!: number;
  @Column() userId!: number;
  @Column() name!: string;
  @Column() isDefault!: boolean;
  /** Raise it whenever the byline would change, so that cached blurbs follow. */
  @Column() version!: number;
}
