import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CoCreators } from '#archive/cocreators';
import { CATEGORIES, RATINGS, type TagName, WARNINGS, isOpenType, named, oneOf, tagList } from '#archive/tags';
import type { Member } from '#archive/users';
import { type Work, Works } from '#archive/works';
import { type Transaction, sql } from '#platform/database';
import { languageCode, t } from '#platform/i18n';
import { Invalid, refuse, validate } from '#platform/rules';
import { MAX_TAGS } from './limits.js';
import { tooManyTags } from './posting-fields.js';
import { WorkLinks } from './work-links.js';

function unlessBlank<Value>(schema: z.ZodType<Value, string>): z.ZodType<Value | undefined, string | undefined> {
  return z
    .string()
    .trim()
    .transform((typed) => typed || undefined)
    .optional()
    .pipe(schema.optional());
}

const yesOrNo = unlessBlank(z.stringbool({ error: () => t('Choose yes or no.') }));

const schema = z.object({
  rating: unlessBlank(oneOf(RATINGS)),
  warnings: z.array(oneOf(WARNINGS)).default([]),
  categories: z.array(oneOf(CATEGORIES)).default([]),
  fandoms: tagList,
  relationships: tagList,
  characters: tagList,
  freeforms: tagList,
  language: unlessBlank(
    z.string().transform((typed, context) => languageCode(typed) ?? refuse(context, t('Choose a language.'))),
  ),
  restricted: yesOrNo,
  commenting: unlessBlank(
    z
      .string()
      .pipe(z.enum(['enable_all', 'disable_anon', 'disable_all'], { error: () => t('Choose who may comment.') })),
  ),
  commentsModerated: yesOrNo,
  coCreators: z.string().default(''),
  leaves: z.boolean().default(false),
  addedCollections: z.string().default(''),
  removedCollections: z.string().default(''),
  /** `none` takes the skin off. */
  skinId: unlessBlank(z.string().transform((typed) => (typed === 'none' ? '' : typed))),
});

export type BulkEdit = z.output<typeof schema>;

/** One change to many works. A blank field changes nothing, and a filled field of tags replaces that type. */
@Injectable()
export class BulkEditing {
  constructor(
    private readonly coCreators: CoCreators,
    private readonly links: WorkLinks,
    private readonly works: Works,
  ) {}

  /** Saving no change would still tell readers' histories that the works were edited. */
  read(input: z.input<typeof schema>): BulkEdit {
    const edit = validate(schema, input);
    if (!edit.leaves && !changesWorks(edit)) throw new Invalid({ works: t('Fill in at least one thing to change.') });
    return edit;
  }

  apply(member: Member, workId: number, edit: BulkEdit): Promise<void> {
    if (!changesWorks(edit)) return this.coCreators.leaveWork(member, workId);
    const {
      language,
      restricted,
      commenting,
      commentsModerated,
      coCreators,
      skinId,
      addedCollections,
      removedCollections,
    } = edit;
    const columns = Object.entries({ language, restricted, commenting, commentsModerated }).filter(
      ([, value]) => value !== undefined,
    );
    return this.works.editAs(member, workId, async (tx, work) => {
      Object.assign(work, Object.fromEntries(columns), { edits: work.edits + 1, minorVersion: work.minorVersion + 1 });
      await this.retag(tx, work, edit);
      await this.links.apply(tx, member, work, { coCreators, skinId, addedCollections, removedCollections });
      if (edit.leaves) await this.coCreators.removeFromWork(tx, member, work);
    });
  }

  private async retag(tx: Transaction, work: Work, edit: BulkEdit): Promise<void> {
    const typed = [
      ...named('rating', edit.rating ? [edit.rating] : []),
      ...named('warning', edit.warnings),
      ...named('category', edit.categories),
      ...named('fandom', edit.fandoms),
      ...named('relationship', edit.relationships),
      ...named('character', edit.characters),
      ...named('freeform', edit.freeforms),
    ];
    if (typed.length === 0) return;
    const before = await sql`
      SELECT t.type, t.name FROM taggings tg JOIN tags t ON t.id = tg.tagId WHERE tg.workId = ${work.id} ORDER BY tg.position`.rows<TagName>(
      tx,
    );
    const tags = [...before.filter(({ type }) => !typed.some((tag) => tag.type === type)), ...typed];
    const count = tags.filter(({ type }) => isOpenType(type)).length;
    if (count > MAX_TAGS) throw new Invalid({ freeforms: tooManyTags(count) });
    await this.works.replaceTags(tx, work, tags);
  }
}

function changesWorks({ skinId, leaves: _leaves, ...rest }: BulkEdit): boolean {
  const isFilled = (value: unknown): boolean => value !== undefined && String(value as string).trim() !== '';
  return skinId !== undefined || Object.values(rest).some(isFilled);
}
