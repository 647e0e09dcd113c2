import { Controller, Get, Post } from '@nestjs/common';
import { canBeLimitedToFandoms, PROMPT_TAG_TYPES } from '#archive/challenges';
import { tagLabel, isOpenType, type TagRef, typeLabel, type WorkTagType } from '#archive/tags';
import { canKeepTagSet, canSeeTagsOf, SetTags, type TagSet, TagSetReading } from '#archive/tagsets';
import type { Member } from '#archive/users';
import { listFrom } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, Invalid } from '#platform/rules';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, type Control, type FormParts, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit, Fields, Id, idFrom, PageNumber, wordFrom } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { findForm, pilesView, wordsToFind } from '../lists/list.view.js';
import { paths } from '../paths.js';
import { keeperNames, tagSetMarks, tagSetView } from './tag-set.view.js';

const addingForm = new FormDefinition(
  Object.fromEntries(PROMPT_TAG_TYPES.map((type) => [type, text(`tags[${type}]`, () => typeLabel(type))])),
);
const linesForm = new FormDefinition({
  lines: text('associations', () => t('Fandoms and their tags')),
  type: text('type', () => t('A name that is not a tag yet is a')),
});

/** What a tag set holds. */
@Controller('tag_sets/:tagSetId')
export class SetTagsController {
  constructor(
    private readonly reading: TagSetReading,
    private readonly tags: SetTags,
  ) {}

  @Get()
  @Access('anyone')
  async show(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Id('tagSetId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const set = await this.reading.open(viewer, id);
    const view = {
      ...tagSetView(set, '', set.title),
      keepers: keeperNames(set),
      marks: tagSetMarks(set),
      description: safe(withoutImages(set.description)),
    };
    if (!canSeeTagsOf(set))
      return page('tagsets/tag-set', { ...view, empty: t('Its tags are not shown to the public.') });
    const counts = await this.reading.countsOf(set);
    if (counts.length === 0)
      return page('tagsets/tag-set', {
        ...view,
        empty: t('It has no tags yet. Its keepers add them, or approve nominations.'),
      });

    const byType = <Value>(valueOf: (count: (typeof counts)[number]) => Value): Record<WorkTagType, Value> =>
      Object.fromEntries(counts.map((count) => [count.type, valueOf(count)])) as Record<WorkTagType, Value>;
    const { pile, views } = pilesView(
      paths.tagSet(set),
      query,
      byType(({ type }) => typeLabel(type)),
      byType(({ tags }) => tags),
    );
    const found = await this.reading.tagsOf(set, pile, wordsToFind(query), pageNumber);
    const buttons = [
      { value: 'remove', label: t('Remove from the set') },
      canBeLimitedToFandoms(pile) && { value: 'dissociate', label: t('Untie from their fandoms') },
    ];
    return page('tagsets/tag-set', {
      ...view,
      views,
      searchForm: findForm(paths.tagSet(set), t('Name or fandom'), query, ['status']),
      rows: found.items.map((tag) => ({
        title: tagLabel(tag),
        tick: set.role && tag.id,
        hint: listFrom<TagRef>(tag.fandoms)
          .map(({ name }) => name)
          .join(', '),
      })),
      bulk: set.role && { action: paths.tagSet(set, 'removals'), buttons: buttons.filter(Boolean) },
      empty: t('No tag of this type has those words.'),
      pager: pagerFor(found, url),
    });
  }

  @Get('tags/new')
  @Access('member')
  async new(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Page> {
    return addingPage(await this.kept(member, id), addingForm.with({}));
  }

  @Post('tags')
  @Access('member')
  async add(
    @CurrentMember() member: Member,
    @Id('tagSetId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [set, form] = [await this.kept(member, id), addingForm.read(fields)];
    return attempt(
      form,
      async () => {
        await this.tags.add(member, id, form.values);
        return redirect(paths.tagSet(set), t('The tags have been added.'));
      },
      (refused) => addingPage(set, refused),
    );
  }

  @Post('removals')
  @Access('member')
  remove(@CurrentMember() member: Member, @Id('tagSetId') id: number, @CurrentVisit() visit: Visit): Promise<Reply> {
    const verdict = wordFrom(['remove', 'dissociate'], visit.fields.get('verdict'));
    return thenBack(visit, paths.tagSet({ id }), async () => {
      const tagIds = visit.fields.getAll('ids[]').map(idFrom);
      if (tagIds.length === 0) throw new Denied(t('Tick at least one tag first.'));
      await this.tags[verdict](member, id, tagIds);
      return t('The tag set has been updated.');
    });
  }

  @Get('associations/new')
  @Access('member')
  async newLines(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Page> {
    return linesPage(await this.kept(member, id), linesForm.with({ type: 'character' }));
  }

  /** The lines that failed come back in the form, to be mended and sent again. */
  @Post('associations')
  @Access('member')
  async associate(
    @CurrentMember() member: Member,
    @Id('tagSetId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [set, form] = [await this.kept(member, id), linesForm.read(fields)];
    return attempt(
      form,
      async () => {
        const failed = await this.tags.associate(member, id, form.values);
        if (failed.length === 0) return redirect(paths.tagSet(set), t('The tags have been added.'));
        const problem = new Invalid({ lines: t('These lines failed, and any others have been loaded.') });
        return linesPage(
          set,
          form.changing({ lines: failed.map(({ typed }) => typed).join('\n') }).refusedBy(problem),
          [...new Set(failed.map((line) => line.problem!))].slice(0, 100),
        );
      },
      (refused) => linesPage(set, refused),
    );
  }

  private async kept(member: Member, id: number): Promise<TagSet> {
    const set = await this.reading.open(member, id);
    enforce(canKeepTagSet(set));
    return set;
  }
}

function addingPage(set: TagSet, form: FormOf<typeof addingForm>): Page {
  const controls = Object.fromEntries(
    PROMPT_TAG_TYPES.map((type): [string, Control] => [type, isOpenType(type) ? { as: 'text-area', rows: 3 } : {}]),
  );
  const view = {
    ...tagSetView(set, 'tags/new', t('Add tags')),
    intro: [t('Put commas or new lines between names. They need not be canonical.')],
    form: laidOut({ form, controls, action: paths.tagSet(set, 'tags'), button: t('Add') }),
  };
  return page('forms/page', view, form.status);
}

function linesPage(set: TagSet, form: FormOf<typeof linesForm>, causes?: string[]): Page {
  const controls: FormParts['controls'] = {
    lines: {
      as: 'text-area',
      rows: 12,
      required: true,
      hint: t(
        'One line for each fandom, followed by its characters or relationships, with commas between. Rows pasted from a spreadsheet do too.',
      ),
    },
    type: {
      as: 'select-field',
      options: (['character', 'relationship'] as const).map((type) => ({ value: type, label: typeLabel(type) })),
    },
  };
  const view = {
    ...tagSetView(set, 'associations/new', t('Add tags by fandom')),
    names: causes,
    intro: [t('This adds the tags, and ties each to its fandom within this set alone.')],
    form: laidOut({ form, controls, action: paths.tagSet(set, 'associations'), button: t('Add') }),
  };
  return page('forms/page', view, form.status);
}
