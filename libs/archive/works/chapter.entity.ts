import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { CleanHtml } from '#text';

@Entity('chapters')
export class Chapter {
  @PrimaryGeneratedColumn() id!: number;
  @Column() workId!: number;
  /** From 1, with no gaps, drafts included. */
  @Column() position!: number;
  @Column() title!: string;
  @Column() draft!: boolean;
  /** Null for a draft that is to take the day on which it is posted. */
  @Column('datetime') publishedAt!: Date | null;
  /** When a scheduled draft is to be posted. */
  @Column('datetime') postAt!: Date | null;
  /** It was imported with the wish that nobody be told. */
  @Column() quiet!: boolean;
  @Column() wordCount!: number;
  @Column() textLength!: number;
  /** Raised by each edit, so that saving over a newer one can be refused. */
  @Column() edits!: number;
}

/** Kept apart from the chapter, so that listing a work's chapters reads none of their text. */
@Entity('chapter_texts')
export class ChapterText {
  @PrimaryColumn() chapterId!: number;
  @Column('mediumtext') content!: CleanHtml;
  @Column('text') summary!: CleanHtml;
  @Column('text') notes!: CleanHtml;
  @Column('text') endNotes!: CleanHtml;
  @Column() cleanerVersion!: number;
}
