import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { CleanHtml } from '#text';

/** Who may see a series, and its tags, words and dates, all follow from its works. */
@Entity('series')
export class Series {
  @PrimaryGeneratedColumn() id!: number;
  @Column() title!: string;
  @Column('text') summary!: CleanHtml;
  @Column('text') notes!: CleanHtml;
  @Column() cleanerVersion!: number;
  /** Set by hand. */
  @Column() complete!: boolean;
  @Column() edits!: number;
}
