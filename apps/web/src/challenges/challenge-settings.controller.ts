import { Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { type Challenge, Challenges } from '#archive/challenges';
import { canOwn, canSeeSettings, type ChallengeKind, type Collection, CollectionReading } from '#archive/collections';
import type { Member, Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { collectionView, kindLabel } from '../collections/collection.view.js';
import { confirmPage } from '../forms/confirmation.js';
import { attempt } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentViewer, CurrentVisit, Fields, QueryText, wordFrom } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { paths } from '../paths.js';
import { ChallengePages } from './challenge-pages.js';
import { challengeForm, challengeFormView, challengeValues, type LooseForm } from './challenge.form.js';

const KINDS = ['exchange', 'meme'] as const;

interface Setting {
  collection: Collection;
  kind: ChallengeKind;
  challenge?: Challenge;
}

@Controller('collections/:name/challenge')
export class ChallengeSettingsController {
  constructor(
    private readonly challenges: Challenges,
    private readonly collections: CollectionReading,
    private readonly pages: ChallengePages,
  ) {}

  @Get('edit')
  @Access('logged in')
  async edit(
    @CurrentViewer() viewer: Viewer,
    @Param('name') name: string,
    @QueryText('kind') kind: string,
  ): Promise<Page> {
    const setting = await this.find(viewer, name, kind);
    return formPage(viewer, setting, formFor(viewer, setting));
  }

  @Put()
  @Access('member')
  @Once()
  async save(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const setting = await this.find(member, name, fields.get('kind'));
    const { collection, kind } = setting;
    const form = formFor(member, setting, fields);
    return attempt(
      form,
      async () => {
        await this.challenges.save(member, collection.id, kind, form.values, Number(form.values.edits));
        return redirect(paths.collection(collection, 'manage'), t('The challenge is saved.'));
      },
      (refused, conflict) => formPage(member, setting, refused, conflict),
      async () => formFor(member, await this.find(member, name, kind)),
    );
  }

  @Put('opening')
  @Access('member')
  async setOpen(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @CurrentVisit() visit: Visit,
  ): Promise<Reply> {
    const { collection } = await this.pages.toOwn(member, name);
    const isOpen = visit.fields.get('open') === '1';
    return thenBack(visit, paths.collection(collection, 'manage'), async () => {
      await this.challenges.setOpen(member, collection.id, isOpen);
      return isOpen ? t('Sign-ups are open.') : t('Sign-ups are closed.');
    });
  }

  @Get('confirm_delete')
  @Access('member')
  async confirmDelete(@CurrentMember() member: Member, @Param('name') name: string): Promise<Page> {
    const { collection } = await this.pages.toOwn(member, name);
    return confirmPage({
      title: t('Delete this challenge?'),
      mainClass: 'challenges-confirm_delete',
      names: [collection.title],
      consequence: t('Its sign-ups, prompts, assignments and claims go with it. The collection and its works stay.'),
      alternative: { label: t('Download the sign-ups first'), path: paths.collection(collection, 'signups.csv') },
      action: paths.collection(collection, 'challenge'),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.collection(collection, 'manage'),
    });
  }

  @Delete()
  @Access('member')
  @Once()
  async delete(@CurrentMember() member: Member, @Param('name') name: string): Promise<Reply> {
    const { collection } = await this.pages.toOwn(member, name);
    await this.challenges.delete(member, collection.id);
    return redirect(paths.collection(collection, 'manage'), t('The challenge has been deleted.'));
  }

  private async find(viewer: Viewer, name: string, kind: string | null): Promise<Setting> {
    const collection = await this.collections.open(viewer, name);
    enforce(canSeeSettings(viewer, collection));
    if (!collection.challenge) return { collection, kind: wordFrom(KINDS, kind) };
    return { collection, kind: collection.challenge, challenge: await this.challenges.of(viewer, collection) };
  }
}

function formFor(viewer: Viewer, { kind, challenge }: Setting, sent = new URLSearchParams()): LooseForm {
  return challengeForm(kind, sent, challengeValues(viewer, kind, challenge));
}

function formPage(viewer: Viewer, { collection, kind, challenge }: Setting, form: LooseForm, conflict?: object): Page {
  const view = {
    ...collectionView(viewer, collection, 'challenge/edit', kindLabel(kind)),
    readOnly: !canOwn(collection).allowed,
    kind,
    conflict,
    action: paths.collection(collection, 'challenge'),
    deletePath: challenge && paths.collection(collection, 'challenge/confirm_delete'),
    guessesZone: !challenge && form.status === 200 && form.values.timeZone === 'UTC',
  };
  return page('challenges/settings', { ...view, ...challengeFormView(kind, form) }, conflict ? 409 : form.status);
}
