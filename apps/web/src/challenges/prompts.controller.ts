import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import {
  Claims,
  type ListedPrompt,
  PROMPT_ORDERS,
  PromptListings,
  type PromptOrder,
  SignUps,
} from '#archive/challenges';
import { canAddTo, isMaintainer } from '#archive/collections';
import { tagLabel } from '#archive/tags';
import { asMember, type Member, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { dayText, t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { plainTextOf } from '#text';
import { collectionView } from '../collections/collection.view.js';
import { confirmPage } from '../forms/confirmation.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt } from '../forms/laid-out.js';
import { Access, WhenSuspended } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentViewer, CurrentVisit, Id, PageNumber } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { Blurbs } from '../listings/blurbs.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { ChallengePages, type Venue } from './challenge-pages.js';
import { claimRow, promptView } from './challenge.view.js';

const filterForm = new FormDefinition({
  tags: text('tags', () => t('With these tags')),
  order: text('sort', () => t('Sort by')),
  state: text('state', () => t('Show')),
});

/** An exchange's requests, a meme's prompts, and the claims on those. */
@Controller('collections/:name')
export class PromptsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly claims: Claims,
    private readonly pages: ChallengePages,
    private readonly prompts: PromptListings,
    private readonly signUps: SignUps,
  ) {}

  @Get('requests')
  @Access('anyone')
  async index(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const venue = await this.pages.open(viewer, name);
    const isMeme = venue.challenge.kind === 'meme';
    const show = (form: FormOf<typeof filterForm>, results?: object): Page =>
      page(
        'challenges/prompts',
        {
          ...collectionView(viewer, venue.collection, 'requests', isMeme ? t('Prompts') : t('Requests')),
          intro: [!isMeme && !venue.challenge.showsRequests && t('Only owners and moderators can see this list.')],
          links: isMeme &&
            venue.challenge.isOpen && [
              { label: t('Leave a prompt'), path: paths.collection(venue.collection, 'signups/new') },
            ],
          filter: { ...form.view, ...filterOptions(isMeme), action: paths.collection(venue.collection, 'requests') },
          ...results,
        },
        form.status,
      );
    const form = filterForm.read(query);
    const { tags, order, state } = form.values;
    return attempt(
      form,
      async () => {
        const filter = {
          tags,
          order: PROMPT_ORDERS.find((known) => known === order) ?? 'newest',
          unfilledOnly: state === 'unfilled',
        };
        const found = await this.prompts.in(viewer, venue.collection, filter, pageNumber);
        return show(form, {
          prompts: found.items.map((prompt) => listedView(viewer, venue, prompt)),
          none:
            tags || state
              ? t('None matches that. A tag needs its full name.')
              : t('There are none yet. They appear as people sign up.'),
          pager: pagerFor(found, url),
        });
      },
      show,
    );
  }

  @Get('prompts/:promptId')
  @Access('anyone')
  async show(@CurrentViewer() viewer: Viewer, @Param('name') name: string, @Id('promptId') id: number): Promise<Page> {
    const venue = await this.pages.open(viewer, name);
    const prompt = await this.prompts.open(viewer, venue.collection, id);
    return page('challenges/prompts', {
      ...collectionView(
        viewer,
        venue.collection,
        'requests',
        venue.challenge.kind === 'meme' ? t('A prompt') : t('A request'),
      ),
      prompts: [listedView(viewer, venue, prompt)],
      blurbs: await this.blurbs.of(viewer, await this.prompts.fillsOf(viewer, prompt)),
    });
  }

  @Get('prompts/:promptId/confirm_delete')
  @Access('member')
  async confirmDelete(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('promptId') id: number,
  ): Promise<Page> {
    const { collection } = await this.pages.open(member, name, 'meme');
    const { title, tags, description, isOwn } = await this.prompts.open(member, collection, id);
    if (!isOwn && !isMaintainer(collection)) throw new Denied(t('That sign-up is someone else’s.'));
    return confirmPage({
      title: t('Delete this prompt?'),
      mainClass: 'prompts-confirm_delete',
      names: [title, tags.map(tagLabel).join(', '), plainTextOf(description)].filter(Boolean),
      consequence: t('All claims on it go too. Works that fill it stay.'),
      action: paths.collection(collection, `prompts/${id}`),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.collection(collection, `prompts/${id}`),
    });
  }

  @Delete('prompts/:promptId')
  @Access('member')
  @Once()
  async delete(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('promptId') id: number,
  ): Promise<Reply> {
    const { collection } = await this.pages.open(member, name, 'meme');
    await this.signUps.deletePrompt(member, collection.id, id);
    return redirect(paths.collection(collection, 'requests'), t('The prompt has been deleted.'));
  }

  @Post('prompts/:promptId/claims')
  @Access('member')
  async claim(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @Id('promptId') id: number,
  ): Promise<Reply> {
    const { collection } = await this.pages.open(member, name, 'meme');
    return thenBack(visit, paths.collection(collection, `prompts/${id}`), async () => {
      await this.claims.claim(member, collection.id, id);
      return t('You have claimed the prompt. Others can claim it too.');
    });
  }

  @Get('claims')
  @Access('logged in')
  async unposted(
    @CurrentVisit() { viewer, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { collection } = await this.pages.toOversee(viewer, name, 'meme');
    const found = await this.claims.unpostedIn(collection, pageNumber);
    return page('lists/page', {
      ...collectionView(viewer, collection, 'claims', t('Claims to be filled')),
      rows: found.items.map((claim) => ({
        ...claimRow(claim, isMaintainer(collection)),
        hint: t('Claimed by {name} on {date}', {
          name: claim.claimer ?? t('Anonymous'),
          date: dayText(claim.createdAt),
        }),
      })),
      empty: t('No claim waits to be filled. Members claim prompts from the list of prompts.'),
      pager: pagerFor(found, url),
    });
  }

  @Delete('claims/:claimId')
  @Access('member')
  @WhenSuspended('allowed')
  async drop(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @Id('claimId') id: number,
  ): Promise<Reply> {
    const { collection } = await this.pages.open(member, name, 'meme');
    return thenBack(visit, paths.userPage(member, 'claims'), async () => {
      await this.claims.drop(member, collection.id, id);
      return t('The claim has been dropped.');
    });
  }
}

function filterOptions(isMeme: boolean): object {
  const labels: Record<PromptOrder, string> = {
    newest: t('Newest'),
    oldest: t('Oldest'),
    fandom: t('Fandom'),
    prompter: t('Name'),
  };
  return {
    orders: PROMPT_ORDERS.map((value) => ({ value, label: labels[value] })),
    states: isMeme && [
      { value: '', label: t('All') },
      { value: 'unfilled', label: t('Unfilled') },
    ],
  };
}

function listedView(viewer: Viewer, { collection, challenge }: Venue, prompt: ListedPrompt): object {
  const { pseud, username, createdOn, claims, fills, claimId, isOwn } = prompt;
  const name = pseud && username ? creatorName({ pseud, username }) : t('Anonymous');
  const [isMeme, path] = [challenge.kind === 'meme', paths.collection(collection, `prompts/${prompt.id}`)];
  const heading = isMeme ? t('Prompt by {name}', { name }) : t('Request by {name}', { name });
  const view = { ...promptView(prompt, heading, paths.collection(collection, 'requests')), path };
  if (!isMeme) return view;
  const claiming = claimId
    ? { action: paths.collection(collection, `claims/${claimId}`), method: 'delete', label: t('Drop the claim') }
    : canAddTo(collection).allowed && { action: `${path}/claims`, label: t('Claim') };
  return {
    ...view,
    about: t(
      '{createdOn} · {claims, plural, one {# open claim} other {# open claims}} · {fills, plural, one {# fill} other {# fills}}',
      { createdOn: dayText(new Date(createdOn)), claims, fills },
    ),
    hasActions: asMember(viewer) !== null,
    links: [
      claimId && { label: t('Post a fill'), path: `/works/new?claim_id=${claimId}`, isPrimary: true },
      (isMaintainer(collection) || (isOwn && challenge.isOpen)) && {
        label: t('Delete'),
        path: `${path}/confirm_delete`,
      },
    ].filter(Boolean),
    buttons: claiming && [{ ...claiming, about: heading, returns: true }],
  };
}
