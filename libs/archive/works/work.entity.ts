import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { CleanHtml } from '#text';

export type Commenting = 'enable_all' | 'disable_anon' | 'disable_all';

/** Change a work only through `Works`, which keeps the derived columns and the versions right. */
@Entity('works')
export class Work {
  @PrimaryGeneratedColumn() id!: number;
  @Column() title!: string;
  @Column('text') summary!: CleanHtml;
  @Column('text') notes!: CleanHtml;
  @Column('text') endNotes!: CleanHtml;
  @Column() cleanerVersion!: number;
  @Column() language!: string;
  @Column('varchar') commenting!: Commenting;
  @Column() commentsModerated!: boolean;
  @Column() backdated!: boolean;
  /** Null is shown as "?". */
  @Column('int') expectedChapters!: number | null;
  @Column() createdAt!: Date;
  @Column('bigint') skinId!: number | null;

  // Derived from the chapters.
  @Column() postedChapters!: number;
  @Column() wordCount!: number;
  @Column() publishedAt!: Date;
  @Column() revisedAt!: Date;

  // All that visibility.ts needs.
  @Column() draft!: boolean;
  @Column() restricted!: boolean;
  @Column() hidden!: boolean;
  @Column() anonymous!: boolean;
  @Column() unrevealed!: boolean;
  /** Also true of an import that has not been confirmed, so that it is nowhere until all of it is there. */
  @Column() deleted!: boolean;

  /** Raised by every change. Cache keys and search documents carry it. */
  @Column() version!: number;
  /** Raised when the work, or its byline, is taken out of someone's sight. */
  @Column() concealments!: number;
  /** Raised when a field of the work's form changes, so that saving over a newer edit can be refused. */
  @Column() edits!: number;
  /** Raised by posting a chapter, and by any edit: what a reader's history compares. */
  @Column() majorVersion!: number;
  @Column() minorVersion!: number;
}

export function isComplete(work: Pick<Work, 'postedChapters' | 'expectedChapters'>): boolean {
  return work.postedChapters === work.expectedChapters;
}
