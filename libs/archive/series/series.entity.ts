import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { CleanHtml } from '#text';

/** Who may see a series that is not hidden, and its tags, words and dates, all follow from its works. */
@Entity('series')
export class Series {
  @PrimaryGeneratedColumn() id!: number;
  @Column() title!: string;
  @Column('text') summary!: CleanHtml;
  @Column('text') notes!: CleanHtml;
  @Column() cleanerVersion!: number;
  /** Set by hand. */
  @Column() complete!: boolean;
  /** By an admin. Its works stay where they are. */
  @Column() hidden!: boolean;
  @Column() edits!: number;
}
