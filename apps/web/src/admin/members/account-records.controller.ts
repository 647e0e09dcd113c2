import { Controller, Get } from '@nestjs/common';
import { Inbox } from '#archive/comments';
import { type Account, AccountLookup, Items } from '#archive/moderation';
import { Avoidances, MAX_AVOIDED, Preferences, SWITCHES, type SwitchName, memberWithId } from '#archive/users';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { sectionLinks } from '../../frame/section-links.js';
import { Access, CurrentVisit, Id, Page, PageNumber, type Visit } from '../../http/index.js';
import { paths } from '../../paths.js';
import { listPage } from '../console-lists.js';
import { consolePage } from '../console.view.js';
import type { Link } from '../../lists/rows.view.js';
import { commentRow } from '../moderation/comment-rows.js';
import { itemName, stateLabels } from '../moderation/item.view.js';
import { ACCOUNTS, AccountPages } from './account-pages.js';

/** What a member sees of their own account, for those who may look. Nothing here changes it. */
@Controller(`${ACCOUNTS}/:userId`)
export class AccountRecordsController {
  constructor(
    private readonly avoidances: Avoidances,
    private readonly db: Database,
    private readonly inbox: Inbox,
    private readonly items: Items,
    private readonly lookup: AccountLookup,
    private readonly pages: AccountPages,
    private readonly preferences: Preferences,
  ) {}

  @Get('creations')
  @Access({ admin: 'see inboxes and all creations' })
  async creations(
    @CurrentVisit() visit: Visit,
    @Id('userId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { admin, account } = await this.pages.open(visit, id);
    const labels = { work: t('Works'), series: t('Series'), bookmark: t('Bookmarks'), comment: t('Comments') };
    const kinds = Object.keys(labels) as (keyof typeof labels)[];
    const kind = kinds.find((one) => one === visit.query.get('kind')) ?? 'work';
    const { items: ids, hasMore } = await this.lookup.creationsOf(admin, id, kind, pageNumber);
    const links = kinds.map((page) => ({
      page,
      label: labels[page],
      path: `${paths.adminUser(account, 'creations')}?kind=${page}`,
    }));
    return listPage(visit, ACCOUNTS, {
      title: t('All that {name} has made', { name: account.username }),
      links: [backLink(account)],
      views: sectionLinks(t('Kinds'), links, kind),
      found: { items: await this.items.readAll(kind, ids), hasMore },
      row: (item) => ({
        title: item.title || itemName(item),
        path: paths.adminItem(item),
        marks: stateLabels(item),
        hint: [itemName(item)],
      }),
      empty: t('There are none.'),
    });
  }

  @Get('inbox')
  @Access({ admin: 'see inboxes and all creations' })
  async comments(
    @CurrentVisit() visit: Visit,
    @Id('userId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { account } = await this.pages.open(visit, id);
    const owner = { ...(await memberWithId(this.db.read, id))!, hasMutes: false };
    const { entries, hasMore } = await this.inbox.page(
      owner,
      { isRead: null, replied: null, oldestFirst: false },
      pageNumber,
    );
    return listPage(visit, ACCOUNTS, {
      title: t('The inbox of {name}', { name: account.username }),
      links: [backLink(account)],
      found: { items: entries, hasMore },
      row: ({ comment }) => commentRow(comment),
      empty: t('It is empty.'),
    });
  }

  @Get('preferences')
  @Access({ admin: 'look after accounts' })
  async choices(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Page> {
    const [{ admin, account }, preferences] = [await this.pages.open(visit, id), await this.preferences.of(id)];
    const named = async (kind: 'block' | 'mute'): Promise<string> =>
      (await this.avoidances.of(account, kind, MAX_AVOIDED, 0)).map(({ username }) => username).join(', ') ||
      t('Nobody');
    const facts = [
      { label: t('Blocked'), value: await named('block') },
      { label: t('Muted'), value: await named('mute') },
      { label: t('Time zone'), value: preferences.timeZone },
      { label: t('Language of the site'), value: preferences.language || t('The site’s own') },
      ...Object.entries(SWITCHES).map(([name, { label }]) => ({
        label: label(),
        value: preferences[name as SwitchName] ? t('Yes') : t('No'),
      })),
    ];
    return consolePage(admin, ACCOUNTS, 'admin/members/preferences', {
      title: t('The preferences of {name}', { name: account.username }),
      back: backLink(account),
      facts,
    });
  }
}

function backLink(account: Account): Link {
  return { label: t('Their account'), path: paths.adminUser(account) };
}
