import { Controller, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { CaseWork } from '#archive/cases';
import { Corrections } from '#archive/moderation';
import { MAX_PSEUDS, Profiles } from '#archive/users';
import { t } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { Access, CurrentVisit, Id, Once, type Reply, type Visit } from '../../http/index.js';
import { paths } from '../../paths.js';
import { ACCOUNTS, AccountPages } from './account-pages.js';

const CASE = { caseId: text('case_number', () => t('Number of the open case that this is for')) };

const nameForm = new FormDefinition(CASE);
const profileForm = new FormDefinition({
  title: text('profile[title]', () => t('Title')),
  bio: text('profile[about_me]', () => t('About me')),
  ...CASE,
});
const pseudForm = new FormDefinition({
  name: text('pseud[name]', () => t('Name')),
  description: text('pseud[description]', () => t('Description')),
  iconAlt: text('pseud[icon_alt_text]', () => t('The icon’s description')),
  iconComment: text('pseud[icon_comment_text]', () => t('The icon’s credit')),
  removeIcon: checkbox('pseud[delete_icon]', () => t('Delete the icon, which cannot be undone')),
  ...CASE,
});

const caseControl = { caseId: { required: true, short: true } };

/** Each form is shown and carried out by one method. */
@Controller(`${ACCOUNTS}/:userId`)
export class AccountCorrectionsController {
  constructor(
    private readonly caseWork: CaseWork,
    private readonly corrections: Corrections,
    private readonly pages: AccountPages,
    private readonly profiles: Profiles,
  ) {}

  @Get('name')
  @Access({ admin: 'rename members and edit profiles' })
  showName(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.name(visit, id);
  }

  @Post('name')
  @Access({ admin: 'rename members and edit profiles' })
  @Once()
  name(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'name', nameForm, (_account, admin) => ({
      title: t('Rename this account?'),
      intro: [
        t(
          'It becomes {name}, and so does the pseud of the old name. Old links stop working. The member is emailed, and can choose a new name.',
          { name: `user${id}` },
        ),
      ],
      saved: caseOf(admin),
      controls: caseControl,
      button: t('Yes, rename it'),
      isDangerous: true,
      save: async ({ caseId }) => this.corrections.rename(await this.caseWork.actingFor(admin, caseId), id),
    }));
  }

  @Get('profile')
  @Access({ admin: 'rename members and edit profiles' })
  showProfile(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.profile(visit, id);
  }

  @Post('profile')
  @Access({ admin: 'rename members and edit profiles' })
  @Once()
  profile(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'profile', profileForm, async (account, admin) => {
      const [{ title, bio }, pseuds] = [
        await this.profiles.detailsOf(account),
        await this.profiles.pseudsOf(account, MAX_PSEUDS),
      ];
      return {
        title: t('Edit their profile'),
        intro: [t('The log keeps what it said before.')],
        links: pseuds.map((pseud) => ({
          label: t('Edit the pseud {name}', { name: pseud.name }),
          path: paths.adminUser(account, `pseuds/${pseud.id}`, admin.caseId),
        })),
        saved: { title, bio: asTyped(bio), ...caseOf(admin) },
        controls: { title: {}, bio: { as: 'text-area' }, ...caseControl },
        save: async (values) =>
          this.corrections.editProfile(await this.caseWork.actingFor(admin, values.caseId), id, values),
      };
    });
  }

  @Get('pseuds/:pseudId')
  @Access({ admin: 'rename members and edit profiles' })
  showPseud(@CurrentVisit() visit: Visit, @Id('userId') id: number, @Id('pseudId') pseudId: number): Promise<Reply> {
    return this.pseud(visit, id, pseudId);
  }

  @Post('pseuds/:pseudId')
  @Access({ admin: 'rename members and edit profiles' })
  @Once()
  pseud(@CurrentVisit() visit: Visit, @Id('userId') id: number, @Id('pseudId') pseudId: number): Promise<Reply> {
    return this.pages.form(visit, id, `pseuds/${pseudId}`, pseudForm, async (_account, admin) => {
      const pseud = await this.corrections.findPseud(id, pseudId);
      return {
        title: t('Edit the pseud {name}', { name: pseud.name }),
        saved: {
          name: pseud.name,
          iconAlt: pseud.iconAlt,
          iconComment: pseud.iconComment,
          description: asTyped(pseud.description),
          ...caseOf(admin),
        },
        controls: {
          name: {},
          description: { as: 'text-area' },
          iconAlt: {},
          iconComment: {},
          removeIcon: pseud.iconKey !== null && { as: 'checkbox' },
          ...caseControl,
        },
        save: async (values) =>
          this.corrections.editPseud(await this.caseWork.actingFor(admin, values.caseId), id, pseudId, values),
      };
    });
  }
}

function caseOf({ caseId }: Admin): { caseId: string } {
  return { caseId: String(caseId ?? '') };
}
