import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import {
  canOwnTagSet,
  MAX_NOMINATIONS,
  NOMINATION_LIMITS,
  type TagSet,
  TagSetReading,
  TagSets,
} from '#archive/tagsets';
import { asMember, type Member } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { asTyped } from '#text';
import { browsingLinks } from '../collections/collection.view.js';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, type FormParts, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentVisit, Fields, Id, PageNumber } from '../http/parameters.js';
import { page, Page, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { findForm, wordsToFind } from '../lists/list.view.js';
import { paths } from '../paths.js';
import { keeperNames, tagSetMarks, tagSetView } from './tag-set.view.js';

const tagSetForm = new FormDefinition({
  title: text('tag_set[title]', () => t('Title')),
  description: text('tag_set[description]', () => t('Description')),
  owners: text('tag_set[owners]', () => t('Owners')),
  moderators: text('tag_set[moderators]', () => t('Moderators')),
  isVisible: checkbox('tag_set[visible]', () => t('Show its tags to everyone')),
  isUsable: checkbox('tag_set[usable]', () => t('Let other people’s challenges use it')),
  isNominating: checkbox('tag_set[nominated]', () => t('Take nominations')),
  fandomLimit: text('tag_set[fandom_nomination_limit]', () => t('Fandoms that each person may nominate')),
  characterLimit: text('tag_set[character_nomination_limit]', () => t('Characters')),
  relationshipLimit: text('tag_set[relationship_nomination_limit]', () => t('Relationships')),
  freeformLimit: text('tag_set[freeform_nomination_limit]', () => t('Additional tags')),
  edits: text('tag_set[lock_version]'),
});
type TagSetForm = FormOf<typeof tagSetForm>;

@Controller('tag_sets')
export class TagSetsController {
  constructor(
    private readonly reading: TagSetReading,
    private readonly sets: TagSets,
  ) {}

  @Get()
  @Access('anyone')
  async index(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const found = await this.reading.list(viewer, wordsToFind(query), pageNumber);
    return page('lists/page', {
      title: t('Tag sets'),
      mainClass: 'tag_sets-index',
      dashboard: browsingLinks('tag sets'),
      intro: [t('A tag set lists the tags that can be chosen in a challenge, and can gather them by nomination.')],
      links: asMember(viewer) && [{ label: t('New tag set'), path: '/tag_sets/new' }],
      searchForm: findForm('/tag_sets', t('Title'), query),
      rows: found.items.map((set) => ({
        title: set.title,
        path: paths.tagSet(set),
        marks: tagSetMarks(set),
        hint: t('Kept by {names}', { names: keeperNames(set) }),
      })),
      empty: t('There is no such tag set. Any member can make one.'),
      pager: pagerFor(found, url),
    });
  }

  @Get('new')
  @Access('member')
  new(): Page {
    return formPage(
      tagSetForm.with({ fandomLimit: '0', characterLimit: '0', relationshipLimit: '0', freeformLimit: '0' }),
    );
  }

  @Post()
  @Access('member')
  @Once()
  create(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = tagSetForm.read(fields);
    return attempt(
      form,
      async () =>
        redirect(paths.tagSet({ id: await this.sets.create(member, form.values) }), t('The tag set has been created.')),
      (refused) => formPage(refused),
    );
  }

  @Get(':tagSetId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Page> {
    const set = await this.owned(member, id);
    return formPage(savedForm(set), set);
  }

  @Put(':tagSetId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('tagSetId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const set = await this.owned(member, id);
    const form = tagSetForm.read(fields, savedForm(set).values);
    return attempt(
      form,
      async () => {
        await this.sets.update(member, id, form.values, Number(form.values.edits));
        return redirect(paths.tagSet(set), t('Your changes are saved.'));
      },
      (refused, conflict) => formPage(refused, set, conflict),
      async () => savedForm(await this.owned(member, id)),
    );
  }

  @Get(':tagSetId/confirm_delete')
  @Access('member')
  async confirmDelete(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Page> {
    const set = await this.owned(member, id);
    return confirmPage({
      title: t('Delete this tag set?'),
      mainClass: 'tag_sets-confirm_delete',
      names: [set.title],
      consequence: t('Its nominations go with it, and any challenge that uses it falls back on canonical tags.'),
      action: paths.tagSet(set),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.tagSet(set),
    });
  }

  @Delete(':tagSetId')
  @Access('member')
  @Once()
  async delete(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Reply> {
    await this.sets.delete(member, id);
    return redirect('/tag_sets', t('The tag set has been deleted.'));
  }

  private async owned(member: Member, id: number): Promise<TagSet> {
    const set = await this.reading.open(member, id);
    enforce(canOwnTagSet(set));
    return set;
  }
}

function savedForm(set: TagSet): TagSetForm {
  const { title, isVisible, isUsable, isNominating } = set;
  const numbers = Object.fromEntries([...NOMINATION_LIMITS, 'edits' as const].map((name) => [name, String(set[name])]));
  return tagSetForm.with({
    ...numbers,
    title,
    isVisible,
    isUsable,
    isNominating,
    description: asTyped(set.description),
    owners: keeperNames(set, true),
    moderators: keeperNames(set, false),
  });
}

function formPage(form: TagSetForm, set?: TagSet, conflict?: object): Page {
  const [box, perFandom] = [
    { as: 'checkbox' as const },
    { short: true, hint: t('For each fandom, if fandoms are nominated.') },
  ];
  const controls: FormParts['controls'] = {
    edits: { as: 'hidden-field' },
    title: { required: true, mark: true },
    description: { as: 'text-area', rows: 3 },
    owners: Boolean(set) && { suggest: 'pseud' },
    moderators: { suggest: 'pseud', hint: t('They can add tags and review nominations.') },
    isVisible: box,
    isUsable: box,
    isNominating: box,
    fandomLimit: {
      short: true,
      hint: t('Up to {max} of each type. The limits are locked once there are nominations.', { max: MAX_NOMINATIONS }),
    },
    characterLimit: perFandom,
    relationshipLimit: perFandom,
    freeformLimit: { short: true },
  };
  const view = {
    ...(set ? tagSetView(set, 'edit', t('Settings')) : { title: t('New tag set'), mainClass: 'tag_sets-new' }),
    isNarrow: true,
    conflict,
    links: set && [{ label: t('Delete the tag set'), path: paths.tagSet(set, 'confirm_delete') }],
    form: laidOut({
      form,
      controls,
      action: set ? paths.tagSet(set) : '/tag_sets',
      method: set && 'put',
      button: set ? t('Save') : t('Create the tag set'),
    }),
  };
  return page('forms/page', view, conflict ? 409 : form.status);
}
