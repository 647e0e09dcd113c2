import { Injectable } from '@nestjs/common';
import { type Book, Books, fileNameOf } from '#archive/downloads';
import { Work, workDeleted, workDiscarded } from '#archive/works';
import { Database } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import type { CleanHtml } from '#text';
import { Letters } from './letters.js';
import { isCreatorOf, recipientsWhere } from './recipients.js';

/** With both attachments and their encoding, a mail stays under the 10 MB that most servers take. */
const BYTES_PER_MAIL = 3_000_000;

/** Mails each creator a copy of a posted work that has been deleted. Only then may its rows be removed. */
@Injectable()
export class DeletionCopies implements BackgroundWork {
  readonly listeners = [listen(workDeleted, 'mail', ({ workId, byAdmin = false }) => this.handle(workId, byAdmin))];

  constructor(
    private readonly books: Books,
    private readonly db: Database,
    private readonly events: Events,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
  ) {}

  private async handle(workId: number, byAdmin: boolean): Promise<void> {
    const work = await this.db.read.findOneBy(Work, { id: workId });
    if (work && (byAdmin || !work.draft)) await this.send(workId, byAdmin);
    await this.db.transaction((tx) => this.events.record(tx, workDiscarded, { workId }));
  }

  private async send(workId: number, byAdmin: boolean): Promise<void> {
    const creators = await recipientsWhere(this.db.read, isCreatorOf(workId));
    const parts = inParts(await this.books.withText(await this.books.ofWork(workId), { drafts: true }));
    for (const [index, book] of parts.entries()) {
      const values = { title: book.title, part: index + 1, parts: parts.length, isDivided: parts.length > 1, byAdmin };
      const name = fileNameOf(book.title, 'work').name + (values.isDivided ? `-${values.part}` : '');
      const attachments = [
        { filename: `${name}.html`, content: String(await this.books.write(book, 'html')) },
        { filename: `${name}.txt`, content: String(await this.books.write(book, 'txt')) },
      ];
      const letter = {
        template: 'work-deleted',
        subject: () => t('Your copy of “{title}”, which has been deleted', { title: book.title }),
      };
      for (const creator of creators) {
        await this.db.transaction((tx) =>
          this.outbox.queue(tx, `copy-${workId}-part-${values.part}-user-${creator.id}`, () => ({
            ...this.letters.write(letter, creator, values),
            attachments,
          })),
        );
      }
    }
  }
}

function inParts(book: Book): Book[] {
  const work = book.works[0]!;
  const parts: (typeof work.chapters)[] = [];
  let size = Infinity;
  for (const chapter of work.chapters) {
    const bytes = Buffer.byteLength(chapter.content);
    if ((size += bytes) > BYTES_PER_MAIL) {
      parts.push([]);
      size = bytes;
    }
    parts.at(-1)!.push(chapter);
  }
  if (parts.length === 1) return [book];
  // Each part says what it holds, so that it can be imported, and the notes stand once among them.
  const nothing = '' as CleanHtml;
  return parts.map((chapters, index) => {
    const chapterCount = `${chapters.filter(({ draft }) => !draft).length}/?`;
    const opening = index > 0 && { summary: nothing, notes: nothing };
    const endNotes = index === parts.length - 1 ? work.endNotes : nothing;
    return { ...book, works: [{ ...work, ...opening, endNotes, chapterCount, chapters }] };
  });
}
