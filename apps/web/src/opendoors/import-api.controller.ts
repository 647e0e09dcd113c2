import { Controller, Headers, Post } from '@nestjs/common';
import { z } from 'zod';
import {
  BookmarkRescue,
  ImportKeys,
  MAX_ITEMS_IN_A_BATCH,
  rescueOptions,
  type RescueOutcome,
  WorkRescue,
} from '#archive/opendoors';
import type { Member } from '#archive/users';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { Denied, Invalid, validate } from '#platform/rules';
import { jsonBodyOf } from '../api/json-body.js';
import { Access } from '../http/access.js';
import { Feature, WhenReadOnly } from '../http/admission.js';
import { CurrentVisit } from '../http/parameters.js';
import { json, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';

const batch = z
  .array(z.unknown(), { error: () => t('Give a list.') })
  .min(1, { error: () => t('The list is empty.') })
  .max(MAX_ITEMS_IN_A_BATCH, { error: () => t('A batch can hold {max} items.', { max: MAX_ITEMS_IN_A_BATCH }) });

/** An address, with or without the caller's id for it. */
const original = z.union([
  z.string().transform((url) => ({ url, id: undefined })),
  z.object({ url: z.string(), id: z.unknown().optional() }),
]);
const workSearch = z.object({ works: batch.pipe(z.array(z.object({ original_urls: z.array(original) }))) });

const FAILURES: RescueOutcome['status'][] = ['unprocessable_entity', 'not_attempted'];

/** The JSON API of Open Doors, in the form that programs written for it expect. */
@Controller('api/v2')
export class ImportApiController {
  constructor(
    private readonly bookmarks: BookmarkRescue,
    private readonly keys: ImportKeys,
    private readonly site: Site,
    private readonly works: WorkRescue,
  ) {}

  @Post('works')
  @Access('import key')
  @Feature('api')
  importWorks(@CurrentVisit() visit: Visit, @Headers('content-type') type?: string): Promise<Reply> {
    return this.answer('works', jsonBodyOf(visit, type), async (body) => {
      const archivist = await this.archivistIn(body);
      const { works, ...options } = validate(rescueOptions.extend({ works: batch }), body);
      const given = works.map((work) => ({
        id: fieldOf(work, 'id'),
        url: fieldOf(fieldOf(work, 'chapter_urls'), '0'),
      }));
      const { outcomes, authorsTold } = await this.works.importAll(archivist, works, options);
      const told = t('{count, plural, one {# author is} other {# authors are}} being told.', { count: authorsTold });
      return [given, outcomes, options.send_claim_emails ? [told] : []];
    });
  }

  @Post('works/search')
  @Access('import key')
  @Feature('api')
  @WhenReadOnly('allowed')
  findWorks(@CurrentVisit() visit: Visit, @Headers('content-type') type?: string): Promise<Reply> {
    return this.answer('works', jsonBodyOf(visit, type), async (body) => {
      const given = validate(workSearch, body).works.flatMap((work) => work.original_urls);
      validate(z.object({ original_urls: batch }), { original_urls: given });
      return [given, await this.works.findAll(given.map(({ url }) => url))];
    });
  }

  @Post('bookmarks')
  @Access('import key')
  @Feature('api')
  importBookmarks(@CurrentVisit() visit: Visit, @Headers('content-type') type?: string): Promise<Reply> {
    return this.withBookmarks(jsonBodyOf(visit, type), (archivist, items) =>
      this.bookmarks.importAll(archivist, items),
    );
  }

  @Post('bookmarks/search')
  @Access('import key')
  @Feature('api')
  @WhenReadOnly('allowed')
  findBookmarks(@CurrentVisit() visit: Visit, @Headers('content-type') type?: string): Promise<Reply> {
    return this.withBookmarks(jsonBodyOf(visit, type), (archivist, items) => this.bookmarks.findAll(archivist, items));
  }

  private withBookmarks(
    sent: object,
    act: (archivist: Member, items: unknown[]) => Promise<RescueOutcome[]>,
  ): Promise<Reply> {
    return this.answer('bookmarks', sent, async (body) => {
      const archivist = await this.archivistIn(body);
      const { bookmarks } = validate(z.object({ bookmarks: batch }), body);
      return [
        bookmarks.map((item) => ({ id: fieldOf(item, 'id'), url: fieldOf(item, 'url') })),
        await act(archivist, bookmarks),
      ];
    });
  }

  private async answer(
    kind: 'works' | 'bookmarks',
    body: object,
    act: (body: object) => Promise<[given: { id?: unknown; url: unknown }[], RescueOutcome[], notes?: string[]]>,
  ): Promise<Reply> {
    try {
      const [given, outcomes, notes = []] = await act(body);
      const items = outcomes.map(({ status, id, messages }, index) => ({
        status,
        messages,
        archive_url: id ? `${this.site.url}/${kind}/${id}` : null,
        original_id: given[index]!.id ?? null,
        original_url: given[index]!.url ?? null,
      }));
      const failed = outcomes.filter(({ status }) => FAILURES.includes(status)).length;
      const message = failed
        ? t('{failed} of {total} failed.', { failed, total: items.length })
        : t('All were dealt with.');
      return json(
        { status: failed ? 'bad_request' : 'ok', messages: [message, ...notes], [kind]: items },
        failed ? 400 : 200,
      );
    } catch (error) {
      if (error instanceof Denied) return json({ status: 'forbidden', messages: [error.message], [kind]: [] }, 403);
      if (!(error instanceof Invalid)) throw error;
      const messages = Object.entries(error.problems).map(([field, cause]) => `${field}: ${cause}`);
      return json({ status: 'bad_request', messages, [kind]: [] }, 400);
    }
  }

  private archivistIn(body: object): Promise<Member> {
    const name = fieldOf(body, 'archivist');
    return this.keys.archivistCalled(typeof name === 'string' ? name : '');
  }
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}
