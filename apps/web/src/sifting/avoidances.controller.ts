import { Controller, Delete, Get, Post } from '@nestjs/common';
import { Avoidances, type Member } from '#archive/users';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentVisit,
  Id,
  OwnAccount,
  Page,
  PageNumber,
  Reply,
  type Visit,
  WhenSuspended,
  backTo,
  page,
  redirect,
} from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { settingsLinks } from '../settings/settings.view.js';

const ON_A_PAGE = 100;

const nameForm = new FormDefinition({ name: text('name', () => t('Username')) });

const LISTS = {
  blocked: {
    kind: 'block',
    title: () => t('Blocked users'),
    effect: () =>
      t(
        'Someone you block cannot comment on your works or give them kudos, reply to your comments, or give you gifts. They can still read your works. They are not told, and nothing is hidden from you: for that, mute them.',
      ),
    add: () => t('Block'),
    remove: () => t('Unblock'),
    added: (name: string) => t('You have blocked {name}.', { name }),
  },
  muted: {
    kind: 'mute',
    title: () => t('Muted users'),
    effect: () =>
      t(
        'The works, series, bookmarks and comments of someone you mute are left out of your pages, unless they are anonymous. They are not told, and can still comment on your works: to stop that, block them.',
      ),
    add: () => t('Mute'),
    remove: () => t('Unmute'),
    added: (name: string) => t('You have muted {name}.', { name }),
  },
} as const;

type ListName = keyof typeof LISTS;
const LIST_PATHS = ['blocked/users', 'muted/users'];

@Controller('users/:username')
@WhenSuspended('allowed')
export class AvoidancesController {
  constructor(private readonly avoidances: Avoidances) {}

  @Get(LIST_PATHS)
  @Access('member')
  index(@OwnAccount() member: Member, @CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    return this.show(member, listIn(visit), nameForm.read(visit.query), pageNumber);
  }

  @Post(LIST_PATHS)
  @Access('member')
  async create(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const [name, form] = [listIn(visit), nameForm.read(visit.fields)];
    try {
      const other = await this.avoidances.add(member, LISTS[name].kind, form.values.name);
      return redirect(paths.userPage(member, `${name}/users`), LISTS[name].added(other.username));
    } catch (error) {
      return this.show(member, name, form.refusedBy(error), 1);
    }
  }

  @Delete(LIST_PATHS.map((path) => `${path}/:userId`))
  @Access('member')
  async remove(
    @OwnAccount() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('userId') userId: number,
  ): Promise<Reply> {
    await this.avoidances.remove(member, LISTS[listIn(visit)].kind, userId);
    return backTo(visit, paths.userPage(member, `${listIn(visit)}/users`), t('They are off the list.'));
  }

  private async show(member: Member, name: ListName, form: FormOf<typeof nameForm>, pageNumber: number): Promise<Page> {
    const [list, path] = [LISTS[name], paths.userPage(member, `${name}/users`)];
    const users = await this.avoidances.of(member, list.kind, ON_A_PAGE + 1, Math.min(pageNumber - 1, 1e6) * ON_A_PAGE);
    const view = {
      ...form.view,
      title: list.title(),
      mainClass: `${name}-users-index dashboard`,
      dashboard: settingsLinks(member, name),
      effect: list.effect(),
      add: list.add(),
      action: path,
      users: users.slice(0, ON_A_PAGE).map((user) => ({
        name: user.username,
        path: paths.user(user),
        action: `${path}/${user.id}`,
        label: list.remove(),
      })),
      pager: earlierLater(pageNumber, users.length > ON_A_PAGE, path),
    };
    return page('sifting/avoidances', view, form.status);
  }
}

function listIn({ url }: Visit): ListName {
  return decodeURIComponent(url.split(/[/?]/)[3]!) === 'blocked' ? 'blocked' : 'muted';
}
