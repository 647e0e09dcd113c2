import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { CleanHtml } from '#text';

/** A name that a member posts under. */
@Entity('pseuds')
export class Pseud {
  @PrimaryGeneratedColumn() id!: number;
  @Column() userId!: number;
  @Column() name!: string;
  @Column() isDefault!: boolean;
  @Column('text') description!: CleanHtml;
  @Column() cleanerVersion!: number;
  @Column('varchar') iconKey!: string | null;
  @Column() iconAlt!: string;
  @Column() iconComment!: string;
  /** Raise it whenever the byline would change, so that cached blurbs follow. */
  @Column() version!: number;
}
