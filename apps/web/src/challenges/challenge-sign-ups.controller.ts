import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import {
  canDeleteSignUp,
  canEditSignUp,
  canMatch,
  canSignUp,
  type Entrant,
  MatchReading,
  SIGN_UPS_FOR_A_SUMMARY,
  SignUpReading,
  SignUps,
} from '#archive/challenges';
import { canOversee, isMaintainer } from '#archive/collections';
import { type Member, Profiles, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { collectionView } from '../collections/collection.view.js';
import { pseudOptions } from '../comments/comment.form.js';
import { confirmPage } from '../forms/confirmation.js';
import { attempt } from '../forms/laid-out.js';
import { Access, WhenSuspended } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentViewer, Fields, Id } from '../http/parameters.js';
import { page, Page, redirect, redirectWithError, Reply } from '../http/replies.js';
import { paths } from '../paths.js';
import { ChallengePages, type Venue } from './challenge-pages.js';
import type { LooseForm } from './challenge.form.js';
import { numberedPrompts, reasonsFrom } from './challenge.view.js';
import { problemLabel, SignUpForm } from './sign-up.form.js';

@Controller('collections/:name/signups')
export class ChallengeSignUpsController {
  constructor(
    private readonly matches: MatchReading,
    private readonly pages: ChallengePages,
    private readonly profiles: Profiles,
    private readonly reading: SignUpReading,
    private readonly signUps: SignUps,
  ) {}

  @Get('new')
  @Access('member')
  async new(@CurrentMember() member: Member, @Param('name') name: string): Promise<Reply> {
    const venue = await this.pages.open(member, name);
    const { collection, challenge } = venue;
    if (challenge.signUpId) return redirect(paths.collection(collection, `signups/${challenge.signUpId}`));
    const verdict = canSignUp(collection, challenge);
    if (!verdict.allowed) return redirectWithError(paths.collection(collection), verdict.reason);
    return this.formPage(member, venue, new SignUpForm(challenge, new URLSearchParams()));
  }

  @Post()
  @Access('member')
  @Once()
  async create(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const venue = await this.pages.open(member, name);
    if (venue.challenge.signUpId) return this.asAnEdit(member, venue, venue.challenge.signUpId, fields);
    const sent = new SignUpForm(venue.challenge, fields);
    if (fields.has('add')) return this.formPage(member, venue, sent);
    return attempt(
      sent.form,
      async () =>
        redirect(
          paths.collection(
            venue.collection,
            `signups/${await this.signUps.create(member, venue.collection.id, sent.input)}`,
          ),
          t('You have signed up.'),
        ),
      (form) => this.formPage(member, venue, sent, { form }),
    );
  }

  @Get(':signUpId')
  @Access('logged in')
  async show(@CurrentViewer() viewer: Viewer, @Param('name') name: string, @Id('signUpId') id: number): Promise<Page> {
    const { collection, challenge } = await this.pages.open(viewer, name);
    const signUp = await this.reading.open(viewer, collection, challenge, id);
    const oversees = canOversee(viewer, collection).allowed;
    const problems = Object.entries(await this.reading.problemsOf(challenge, signUp)).map(
      ([key, problem]) => `${problemLabel(challenge.kind, key)}: ${problem}`,
    );
    const found = await this.matches.of(id);
    // With few sign-ups, a participant could work out what each of the others offered.
    const isWarned =
      found &&
      challenge.matchState === 'none' &&
      (oversees || (challenge.isOpen && challenge.signUps >= SIGN_UPS_FOR_A_SUMMARY));
    const path = (page = ''): string => paths.collection(collection, `signups/${id}${page}`);
    const people = (entrants: Entrant[]): object[] =>
      entrants.map((entrant) => ({
        title: creatorName(entrant),
        path: paths.collection(collection, `signups/${entrant.id}`),
      }));
    return page('challenges/prompts', {
      ...collectionView(
        viewer,
        collection,
        oversees ? 'signups' : null,
        id === challenge.signUpId ? t('Your sign-up') : t('The sign-up of {name}', { name: creatorName(signUp) }),
      ),
      warningsHeading:
        problems.length > 0
          ? t('This sign-up no longer fits the rules')
          : t('As things stand, this sign-up would be left out. More requests or offers would help.'),
      warnings: problems.length > 0 ? problems : isWarned && reasonsFrom({ ...found.obstacles, invalid: undefined }),
      links: [
        canEditSignUp(collection, challenge, id).allowed && { label: t('Edit'), path: path('/edit') },
        canDeleteSignUp(collection, challenge, id).allowed && { label: t('Delete'), path: path('/confirm_delete') },
      ].filter(Boolean),
      buttons: isMaintainer(collection) &&
        challenge.matchState === 'done' &&
        canMatch(challenge).allowed && [
          {
            action: paths.collection(collection, 'matching'),
            field: 'signup_id',
            value: id,
            label: t('Find its matches again'),
          },
        ],
      prompts: numberedPrompts(challenge.kind, signUp.prompts),
      prospects:
        oversees &&
        found &&
        !found.obstacles.invalid &&
        [
          id !== challenge.signUpId && {
            label: t('The best of {count, plural, one {# potential giver} other {# potential givers}}', {
              count: found.givers.count,
            }),
            people: people(found.givers.best),
          },
          {
            label: t('The best of {count, plural, one {# potential recipient} other {# potential recipients}}', {
              count: found.recipients.count,
            }),
            people: people(found.recipients.best),
          },
        ].filter(Boolean),
    });
  }

  @Get(':signUpId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Param('name') name: string, @Id('signUpId') id: number): Promise<Page> {
    const venue = await this.pages.open(member, name);
    enforce(canEditSignUp(venue.collection, venue.challenge, id));
    return this.formPage(member, venue, await this.savedForm(member, venue, id), { id });
  }

  @Put(':signUpId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('signUpId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const venue = await this.pages.open(member, name);
    const sent = await this.savedForm(member, venue, id, fields);
    if (fields.has('add')) return this.formPage(member, venue, sent, { id });
    return attempt(
      sent.form,
      async () => {
        await this.signUps.update(member, venue.collection.id, id, sent.input, Number(sent.form.values.edits));
        return redirect(paths.collection(venue.collection, `signups/${id}`), t('Your changes are saved.'));
      },
      (form, conflict) => this.formPage(member, venue, sent, { id, form, conflict }),
      async () => (await this.savedForm(member, venue, id)).form,
    );
  }

  @Get(':signUpId/confirm_delete')
  @Access('member')
  async confirmDelete(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('signUpId') id: number,
  ): Promise<Page> {
    const { collection, challenge } = await this.pages.open(member, name);
    enforce(canDeleteSignUp(collection, challenge, id));
    return confirmPage({
      title: t('Delete this sign-up?'),
      mainClass: 'signups-confirm_delete',
      names: [creatorName(await this.reading.open(member, collection, challenge, id)), collection.title],
      consequence:
        challenge.kind === 'meme'
          ? t('Its prompts go, with all claims on them. Works that fill them stay.')
          : t(
              'Its requests and offers go, with any assignment to make a gift for it. An assignment that it has not fulfilled counts as a default.',
            ),
      action: paths.collection(collection, `signups/${id}`),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.collection(collection, `signups/${id}`),
    });
  }

  @Delete(':signUpId')
  @Access('member')
  @WhenSuspended('allowed')
  @Once()
  async delete(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('signUpId') id: number,
  ): Promise<Reply> {
    const { collection } = await this.pages.open(member, name);
    await this.signUps.delete(member, collection.id, id);
    return redirect(
      paths.collection(collection, isMaintainer(collection) ? 'signups' : ''),
      t('The sign-up has been deleted.'),
    );
  }

  /** A first form that is sent again, as after the Back button, comes back beside the sign-up that it would replace. */
  private async asAnEdit(member: Member, venue: Venue, id: number, fields: URLSearchParams): Promise<Page> {
    const saved = (await this.savedForm(member, venue, id)).form;
    for (const [key, { name, value }] of Object.entries(saved.view.fields))
      if (key === 'edits' || key.endsWith('.id')) fields.set(name, String(value));
    const sent = await this.savedForm(member, venue, id, fields);
    return this.formPage(member, venue, sent, { id, conflict: { fields: sent.form.differencesIn(saved) } });
  }

  private async savedForm(
    member: Member,
    { collection, challenge }: Venue,
    id: number,
    sent = new URLSearchParams(),
  ): Promise<SignUpForm> {
    return new SignUpForm(challenge, sent, await this.reading.open(member, collection, challenge, id));
  }

  private async formPage(
    member: Member,
    { collection, challenge }: Venue,
    sent: SignUpForm,
    { id, form = sent.form, conflict }: { id?: number; form?: LooseForm; conflict?: object } = {},
  ): Promise<Page> {
    const isMeme = challenge.kind === 'meme';
    const view = {
      ...collectionView(
        member,
        collection,
        null,
        id ? t('Edit the sign-up') : isMeme ? t('Leave a prompt') : t('Sign up'),
      ),
      ...sent.viewOf(form, collection, paths.collection(collection, id ? `signups/${id}` : 'signups')),
      method: id && 'put',
      conflict,
      button: id ? t('Save') : isMeme ? t('Post the prompts') : t('Sign up'),
      audience: isMeme
        ? t('Prompts are public.')
        : challenge.showsRequests
          ? t('Your requests are public. Only the owners and moderators of the collection see your offers.')
          : t(
              'The owners and moderators of the collection see this, and your giver sees your requests. The owners can make requests public later.',
            ),
      tagSets: challenge.tagSets.map((set) => ({ title: set.title, path: paths.tagSet(set) })),
      pseuds: !id && pseudOptions(await this.profiles.pseudChoicesOf(member)),
    };
    return page('challenges/sign-up', view, conflict ? 409 : form.status);
  }
}
