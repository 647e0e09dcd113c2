import { Controller, Get, Post } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { CaseReading } from '#archive/cases';
import { AccountCare, AccountLookup, REMEDIES } from '#archive/moderation';
import { ROLES } from '#archive/users';
import { dayText, t, utcMinute } from '#platform/i18n';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  Page,
  PageNumber,
  QueryText,
  type Reply,
  type Visit,
  redirect,
  wordFrom,
} from '../../http/index.js';
import { earlierLater } from '../../listings/listing.view.js';
import { paths } from '../../paths.js';
import { caseLinkView } from '../cases/case.view.js';
import { filterMenu, listPage, searchIn } from '../console-lists.js';
import { consolePage } from '../console.view.js';
import { rowsView } from '../../lists/rows.view.js';
import { ACCOUNTS, AccountPages } from './account-pages.js';
import { accountMarks, accountTools, historyRow } from './account.view.js';

@Controller(ACCOUNTS)
export class AccountsController {
  constructor(
    private readonly care: AccountCare,
    private readonly cases: CaseReading,
    private readonly lookup: AccountLookup,
    private readonly pages: AccountPages,
  ) {}

  @Get()
  @Access({ admin: 'find and troubleshoot members' })
  async index(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @QueryText('among') among: string,
  ): Promise<Page> {
    const groups = {
      '': t('Everyone'),
      suspended: t('Suspended'),
      banned: t('Banned'),
      unactivated: t('Not activated'),
    };
    const options = [...Object.entries(groups), ...ROLES.map((role) => [role, role])].map(([value, label]) => ({
      value: value!,
      label: label!,
    }));
    const [typed, pageNumber] = searchIn(visit);
    return listPage(visit, ACCOUNTS, {
      title: t('Accounts'),
      search: t('Start of a name or email address, or an id'),
      filters: [filterMenu(visit, 'among', t('Among'), options)],
      found: await this.lookup.search(admin, typed, among, pageNumber),
      row: (account) => ({
        title: account.username,
        path: paths.adminUser(account),
        marks: accountMarks(account),
        hint: [account.email, account.roles, t('joined {date}', { date: dayText(account.createdAt) })],
      }),
      empty: t('There are no such accounts.'),
    });
  }

  @Get(':userId')
  @Access({ admin: 'find and troubleshoot members' })
  async show(@CurrentVisit() visit: Visit, @Id('userId') id: number, @PageNumber() pageNumber: number): Promise<Page> {
    const [{ admin, account }, ref] = [await this.pages.open(visit, id), { kind: 'user', id } as const];
    const history = await this.lookup.historyOf(admin, id, pageNumber);
    return consolePage(admin, ACCOUNTS, 'admin/members/account', {
      title: account.username,
      marks: accountMarks(account),
      forCase: admin.caseId && {
        label: t('Case #{number}', { number: String(admin.caseId) }),
        path: paths.case({ id: admin.caseId }),
      },
      facts: [
        { label: t('User id'), value: id },
        { label: t('Email address'), value: account.email },
        { label: t('Joined'), value: utcMinute(account.createdAt) },
        { label: t('Invited by'), value: account.invitedBy },
        { label: t('Roles'), value: account.roles?.replaceAll(' ', ', ') },
        {
          label: t('Next of kin'),
          value: may(admin, 'look after accounts') && account.kin && `${account.kin} (${account.kinEmail})`,
        },
      ],
      addresses: account.addresses?.split(' '),
      ...accountTools(admin, account),
      ...caseLinkView(admin, ref, await this.cases.about(admin, ref)),
      history: rowsView(history.items.map(historyRow)),
      more: earlierLater(pageNumber, history.hasMore, visit.url),
    });
  }

  @Post(':userId/remedies')
  @Access({ admin: 'find and troubleshoot members' })
  @Once()
  async remedy(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    const { admin } = await this.pages.open(visit, id);
    await this.care.remedy(admin, id, wordFrom(REMEDIES, visit.fields.get('remedy')));
    return redirect(paths.adminUser({ id }, '', admin.caseId), t('That is done.'));
  }
}
