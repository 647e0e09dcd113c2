import { Controller, Get, Post, Put } from '@nestjs/common';
import { canBeLimitedToFandoms } from '#archive/challenges';
import { type TagType, typeLabel } from '#archive/tags';
import {
  canKeepTagSet,
  type Nomination,
  nominationFields,
  NominationReview,
  Nominations,
  type NominationStatus,
  type TagSet,
  TagSetReading,
} from '#archive/tagsets';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { wireName } from '../challenges/challenge.form.js';
import { type Field, text } from '../forms/fields.js';
import { Form, FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, type Control, type FormParts, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit, Fields, Id, PageNumber, wordFrom } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { pilesView } from '../lists/list.view.js';
import { paths, withQuery } from '../paths.js';
import { tagSetView } from './tag-set.view.js';

type NominationForm = Form<Record<string, Field<string>>>;

const respellingForm = new FormDefinition({
  name: text('name'),
  spelling: text('spelling', () => t('The right spelling')),
});

@Controller('tag_sets/:tagSetId')
export class NominationsController {
  constructor(
    private readonly nominations: Nominations,
    private readonly reading: TagSetReading,
    private readonly review: NominationReview,
  ) {}

  @Get('nominations')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('tagSetId') id: number): Promise<Page> {
    const [set, own] = [await this.reading.open(member, id), await this.nominations.of(member, id)];
    return formPage(set, own, formOf(set, own, new URLSearchParams()));
  }

  @Put('nominations')
  @Access('member')
  async submit(
    @CurrentMember() member: Member,
    @Id('tagSetId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [set, own] = [await this.reading.open(member, id), await this.nominations.of(member, id)];
    const form = formOf(set, own, fields);
    return attempt(
      form,
      async () => {
        await this.nominations.submit(member, id, form.values);
        return redirect(paths.tagSet(set, 'nominations'), t('Your nominations are saved.'));
      },
      (refused) => formPage(set, own, refused),
    );
  }

  @Get('review')
  @Access('member')
  async index(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Id('tagSetId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const set = await this.reading.open(viewer, id);
    const action = paths.tagSet(set, 'review');
    const { pile, views } = pilesView(action, query, statusLabels());
    const found = await this.review.names(set, pile, pageNumber);
    return page('lists/page', {
      ...tagSetView(set, 'review', t('Review nominations')),
      intro: [
        t('A verdict holds for everyone who nominated that name. Rejecting a fandom rejects what waits under it.'),
      ],
      views,
      rows: found.items.map(({ type, name, fandom, nominators, isCanonical, canonicalName }) => ({
        title: name,
        tick: name,
        isPart: fandom !== null,
        marks: [typeLabel(type), isCanonical && t('Canonical')].filter(Boolean),
        hint: [
          fandom,
          t('{nominators, plural, one {# nomination} other {# nominations}}', { nominators }),
          canonicalName && t('a synonym of {canonicalName}', { canonicalName }),
        ]
          .filter(Boolean)
          .join(' · '),
        links: pile !== 'approved' && [
          {
            label: t('Respell'),
            path: withQuery(
              paths.tagSet(set, 'respelling'),
              new URLSearchParams({ name, spelling: canonicalName ?? name }),
            ),
          },
        ],
      })),
      bulk: {
        action,
        buttons: [
          pile !== 'approved' && { value: 'approve', label: t('Approve') },
          pile !== 'rejected' && { value: 'reject', label: t('Reject') },
        ].filter(Boolean),
      },
      empty: t('No nomination is in this list.'),
      pager: pagerFor(found, url),
    });
  }

  @Post('review')
  @Access('member')
  judge(@CurrentMember() member: Member, @CurrentVisit() visit: Visit, @Id('tagSetId') id: number): Promise<Reply> {
    const verdict = wordFrom(['approve', 'reject'], visit.fields.get('verdict'));
    return thenBack(visit, paths.tagSet({ id }, 'review'), async () => {
      await this.review[verdict](member, id, visit.fields.getAll('ids[]'));
      return verdict === 'approve' ? t('They have been added to the set.') : t('They have been rejected.');
    });
  }

  @Get('respelling')
  @Access('member')
  async askSpelling(@CurrentVisit() { viewer, query }: Visit, @Id('tagSetId') id: number): Promise<Reply> {
    const set = await this.reading.open(viewer, id);
    enforce(canKeepTagSet(set));
    return query.get('name') ? respellingPage(set, respellingForm.read(query)) : redirect(paths.tagSet(set, 'review'));
  }

  @Post('respelling')
  @Access('member')
  async respell(
    @CurrentMember() member: Member,
    @Id('tagSetId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [set, form] = [await this.reading.open(member, id), respellingForm.read(fields)];
    return attempt(
      form,
      async () => {
        await this.review.respell(member, id, form.values);
        return redirect(paths.tagSet(set, 'review'), t('The name has been respelled for everyone who nominated it.'));
      },
      (refused) => respellingPage(set, refused),
    );
  }
}

function statusLabels(): Record<NominationStatus, string> {
  return { unreviewed: t('Unreviewed'), approved: t('Approved'), rejected: t('Rejected') };
}

function inField(own: Nomination[], type: Nomination['type'], group: number): Nomination[] {
  const fandoms = own.filter((nomination) => nomination.type === 'fandom');
  if (type === 'fandom') return fandoms.slice(group, group + 1);
  const fandomKey = type === 'freeform' || fandoms.length === 0 ? '' : fandoms[group]?.nameKey;
  return own.filter((nomination) => nomination.type === type && nomination.fandomKey === fandomKey);
}

function formOf(set: TagSet, own: Nomination[], sent: URLSearchParams): NominationForm {
  const fields = nominationFields(set);
  const label = (type: TagType, group: number): string => {
    if (group < 0 || set.fandomLimit === 0) return typeLabel(type);
    return type === 'fandom'
      ? t('Fandom {number}', { number: group + 1 })
      : t('Fandom {number}: {type}', { number: group + 1, type: typeLabel(type) });
  };
  const definition = new FormDefinition(
    Object.fromEntries(
      fields.map(({ field, type, group }) => [field, text(wireName('nominations', field), () => label(type, group))]),
    ),
  );
  return definition.read(
    sent,
    Object.fromEntries(
      fields.map(({ field, type, group }) => [
        field,
        inField(own, type, group)
          .map(({ name }) => name)
          .join(', '),
      ]),
    ),
  );
}

function formPage(set: TagSet, own: Nomination[], form: NominationForm): Page {
  const controls = nominationFields(set).map(({ field, type, group }): [string, Control] => {
    const within = canBeLimitedToFandoms(type) && form.view.fields[`fandom.${group}`]?.id;
    const hint = type !== 'fandom' && t('Up to {max}.', { max: set[`${type}Limit`] });
    return [field, { suggest: within ? `${type}_in_fandom` : type, within, one: type === 'fandom', hint }];
  });
  const view = {
    ...tagSetView(set, 'nominations', t('Your nominations')),
    names: own.map(({ name, status }) => `${name}: ${statusLabels()[status]}`),
    intro: [
      set.isNominating
        ? t('You can change a nomination until it has been reviewed.')
        : t('This tag set is not taking nominations.'),
    ],
    form:
      set.isNominating &&
      laidOut({
        form,
        controls: Object.fromEntries(controls),
        action: paths.tagSet(set, 'nominations'),
        method: 'put',
        button: t('Save'),
      }),
  };
  return page('forms/page', view, form.status);
}

function respellingPage(set: TagSet, form: FormOf<typeof respellingForm>): Page {
  enforce(canKeepTagSet(set));
  const controls: FormParts['controls'] = {
    name: { as: 'hidden-field' },
    spelling: { required: true, suggest: 'tag', one: true },
  };
  const view = {
    ...tagSetView(set, 'review', t('Respell a nomination')),
    names: [form.values.name],
    form: laidOut({ form, controls, action: paths.tagSet(set, 'respelling'), button: t('Respell') }),
  };
  return page('forms/page', view, form.status);
}
