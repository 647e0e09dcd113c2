import { Controller, Delete, Get, Param, Patch, Post, Put } from '@nestjs/common';
import {
  canOwn,
  canSeeSettings,
  type ChallengeKind,
  type Collection,
  type CollectionCard,
  CollectionReading,
  Collections,
} from '#archive/collections';
import { type Member, Profiles, type Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { pseudOptions } from '../comments/comment.form.js';
import { confirmPage } from '../forms/confirmation.js';
import { attempt } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentViewer, CurrentVisit, QueryText } from '../http/parameters.js';
import { page, Page, type PageView, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { paths } from '../paths.js';
import { type CollectionForm, collectionForm, ICON_FIELD, savedCollectionValues } from './collection.form.js';
import { collectionView, kindLabel } from './collection.view.js';

const KINDS = new Map<string, ChallengeKind>([
  ['GiftExchange', 'exchange'],
  ['PromptMeme', 'meme'],
]);

interface Setbacks {
  conflict?: object;
  lostFile?: boolean;
}

@Controller('collections')
export class CollectionEditingController {
  constructor(
    private readonly collections: Collections,
    private readonly profiles: Profiles,
    private readonly reading: CollectionReading,
  ) {}

  @Get('new')
  @Access('member')
  async new(@CurrentMember() member: Member, @QueryText('parent') parent: string): Promise<Page> {
    const { moderated, unrevealed, anonymous } = parent
      ? await this.reading.open(member, parent)
      : collectionForm.with({}).values;
    return this.newPage(member, collectionForm.with({ parent, moderated, unrevealed, anonymous }));
  }

  @Post()
  @Access('member')
  @Once()
  create(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const [form, icon] = [collectionForm.read(visit.fields), iconIn(visit)];
    const kind = KINDS.get(form.values.challenge);
    return attempt(
      form,
      async () => {
        const collection = await this.collections.create(member, { ...form.values, icon });
        return kind
          ? redirect(
              `${paths.collection(collection, 'challenge/edit')}?kind=${kind}`,
              t('The collection has been created. Now set up its challenge.'),
            )
          : redirect(paths.collection(collection), t('The collection has been created.'));
      },
      (refused) => this.newPage(member, refused, { lostFile: Boolean(icon) }),
    );
  }

  @Get(':name/edit')
  @Access('logged in')
  async edit(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    const collection = await this.reading.open(viewer, name);
    enforce(canSeeSettings(viewer, collection));
    return settingsPage(viewer, await this.savedForm(collection), collection);
  }

  @Put(':name')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @CurrentVisit() visit: Visit,
  ): Promise<Reply> {
    const collection = await this.owned(member, name);
    const [form, icon] = [collectionForm.read(visit.fields, (await this.savedForm(collection)).values), iconIn(visit)];
    return attempt(
      form,
      async () =>
        redirect(
          paths.collection(
            await this.collections.update(member, collection.id, { ...form.values, icon }, Number(form.values.edits)),
          ),
          t('Your changes are saved.'),
        ),
      (refused, conflict) => settingsPage(member, refused, collection, { conflict, lostFile: Boolean(icon) }),
      async () => this.savedForm(await this.owned(member, name)),
    );
  }

  @Patch(':name')
  @Access('member')
  @Once()
  patch(@CurrentMember() member: Member, @Param('name') name: string, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.update(member, name, visit);
  }

  @Get(':name/confirm_delete')
  @Access('member')
  async confirmDelete(@CurrentMember() member: Member, @Param('name') name: string): Promise<Page> {
    const collection = await this.owned(member, name);
    return confirmPage({
      title: t('Delete this collection?'),
      mainClass: 'collections-confirm_delete',
      names: [collection.title],
      consequence: t(
        'Its members, challenge, sign-ups and assignments go with it. The works and subcollections stay, and any work that it conceals is revealed under its creator’s name.',
      ),
      action: paths.collection(collection),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.collection(collection),
    });
  }

  @Delete(':name')
  @Access('member')
  @Once()
  async delete(@CurrentMember() member: Member, @Param('name') name: string): Promise<Reply> {
    await this.collections.delete(member, (await this.owned(member, name)).id);
    return redirect(paths.userPage(member, 'collections'), t('The collection has been deleted.'));
  }

  private async owned(member: Member, name: string): Promise<CollectionCard> {
    const collection = await this.reading.open(member, name);
    enforce(canOwn(collection));
    return collection;
  }

  private async savedForm(collection: CollectionCard): Promise<CollectionForm> {
    return collectionForm.with(savedCollectionValues(collection, await this.reading.profileOf(collection)));
  }

  private async newPage(member: Member, form: CollectionForm, setbacks: Setbacks = {}): Promise<Page> {
    const own = {
      title: t('New collection'),
      mainClass: 'collections-new',
      action: '/collections',
      pseuds: pseudOptions(await this.profiles.pseudChoicesOf(member)),
      challenges: [
        { value: '', label: t('None') },
        ...[...KINDS].map(([value, kind]) => ({ value, label: kindLabel(kind) })),
      ],
    };
    return formPage(own, form, setbacks);
  }
}

function settingsPage(viewer: Viewer, form: CollectionForm, collection: Collection, setbacks: Setbacks = {}): Page {
  const own = {
    ...collectionView(viewer, collection, 'edit', t('Settings')),
    action: paths.collection(collection),
    method: 'put',
    deletePath: paths.collection(collection, 'confirm_delete'),
    hasIcon: collection.iconKey,
    readOnly: !canOwn(collection).allowed,
  };
  return formPage(own, form, setbacks);
}

function formPage(own: PageView, { view, values, status }: CollectionForm, setbacks: Setbacks): Page {
  const inUse = (...keys: (keyof typeof values)[]): boolean =>
    keys.some((key) => values[key] || view.fields[key]?.problem);
  const shown = {
    profile: inUse('intro', 'rules', 'faq'),
    mail: inUse('email', 'mailsItems', 'assignmentMessage', 'giftMessage'),
    look: setbacks.lostFile || inUse('icon', 'iconAlt', 'headerUrl', 'headerAlt', 'showsRandom'),
  };
  return page('collections/form', { ...own, ...view, ...setbacks, shown }, setbacks.conflict ? 409 : status);
}

function iconIn({ files }: Visit): Buffer | undefined {
  return files.find(({ field }) => field === ICON_FIELD)?.bytes;
}
