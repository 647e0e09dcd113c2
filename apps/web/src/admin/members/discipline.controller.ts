import { Controller, Get, Param, Post } from '@nestjs/common';
import { type Admin, demand } from '#archive/admins';
import { Discipline, MEASURES, SpammerPurge } from '#archive/moderation';
import { t } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { Access, CurrentVisit, Id, Once, type Reply, type Visit, wordFrom } from '../../http/index.js';
import { paths } from '../../paths.js';
import { ACCOUNTS, AccountPages } from './account-pages.js';
import { MEASURE_TEXTS } from './account.view.js';

const measureForm = new FormDefinition({
  days: text('measure[days]', () => t('Days')),
  note: text('measure[note]', () => t('Note')),
});

@Controller(`${ACCOUNTS}/:userId`)
export class DisciplineController {
  constructor(
    private readonly discipline: Discipline,
    private readonly pages: AccountPages,
    private readonly purge: SpammerPurge,
  ) {}

  @Get('measures/:measure')
  @Access({ admin: 'look after accounts' })
  ask(@CurrentVisit() visit: Visit, @Id('userId') id: number, @Param('measure') name: string): Promise<Reply> {
    return this.apply(visit, id, name);
  }

  /** All but a note need more, which `Discipline` checks. */
  @Post('measures/:measure')
  @Access({ admin: 'look after accounts' })
  @Once()
  apply(@CurrentVisit() visit: Visit, @Id('userId') id: number, @Param('measure') name: string): Promise<Reply> {
    const measure = wordFrom(MEASURES, name.replace('_', ' '));
    const { label, effect } = MEASURE_TEXTS[measure];
    const hint =
      measure !== 'note' && t('It is emailed to the member, without your name, and kept in the account’s history.');
    if (measure !== 'note') demand(visit.viewer as Admin, 'warn, suspend and ban');
    return this.pages.form(visit, id, `measures/${name}`, measureForm, (account, admin) => ({
      title: label(),
      intro: [effect()],
      saved: { note: measure === 'spam ban' ? t('This account has been used for spam.') : '' },
      controls: {
        days: measure === 'suspend' && { required: true, short: true },
        note: { as: 'text-area', required: true, hint },
      },
      button: label(),
      isDangerous: measure !== 'note' && measure !== 'lift',
      save: (values) => this.discipline.apply(admin, id, measure, values),
      onward: measure === 'spam ban' ? paths.adminUser(account, 'purge', admin.caseId) : undefined,
    }));
  }

  @Get('purge')
  @Access({ admin: 'warn, suspend and ban' })
  askToPurge(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.purgeAll(visit, id);
  }

  @Post('purge')
  @Access({ admin: 'warn, suspend and ban' })
  @Once()
  purgeAll(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'purge', new FormDefinition({}), async (_account, admin) => ({
      title: t('Delete all that they posted?'),
      intro: [
        t(
          'This deletes {works, plural, one {# work} other {# works}}, {bookmarks, plural, one {# bookmark} other {# bookmarks}} and {comments, plural, one {# comment} other {# comments}}, and blanks their profile, pseud descriptions and icons. Works with other creators stay. They are emailed a copy of each work. This cannot be undone.',
          await this.purge.extentFor(admin, id),
        ),
        t('Their sign-ups go too, and so do the collections and tag sets that they alone own.'),
      ],
      controls: {},
      button: t('Yes, delete it all'),
      isDangerous: true,
      save: () => this.purge.request(admin, id),
    }));
  }
}
