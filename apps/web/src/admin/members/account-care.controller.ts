import { Controller, Get, Post } from '@nestjs/common';
import { may } from '#archive/admins';
import { AccountCare, ROLE_NEEDS } from '#archive/moderation';
import { Skins } from '#archive/skins';
import { Preferences, ROLES, type Role } from '#archive/users';
import { t } from '#platform/i18n';
import { type Field, checkbox, text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { Access, CurrentVisit, Id, Once, type Reply, type Visit, idFrom } from '../../http/index.js';
import { ACCOUNTS, AccountPages } from './account-pages.js';
import { ROLE_LABELS } from './account.view.js';

const rolesForm = new FormDefinition(
  Object.fromEntries(ROLES.map((role) => [role, checkbox(`roles[${role}]`, ROLE_LABELS[role])])) as Record<
    Role,
    Field<boolean>
  >,
);
const emailForm = new FormDefinition({ email: text('email', () => t('New email address')) });
const kinForm = new FormDefinition({
  kin: text('kin', () => t('Their username')),
  email: text('email', () => t('Their email address')),
});
const skinForm = new FormDefinition({ skinId: text('skin_id', () => t('Site skin')) });

/** Each form is shown and carried out by one method. */
@Controller(`${ACCOUNTS}/:userId`)
export class AccountCareController {
  constructor(
    private readonly care: AccountCare,
    private readonly pages: AccountPages,
    private readonly preferences: Preferences,
    private readonly skins: Skins,
  ) {}

  @Get('roles')
  @Access({ admin: 'find and troubleshoot members' })
  showRoles(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.roles(visit, id);
  }

  @Post('roles')
  @Access({ admin: 'find and troubleshoot members' })
  roles(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'roles', rolesForm, (account, admin) => ({
      title: t('Roles'),
      intro: [t('These are the roles that you can give or take.')],
      saved: Object.fromEntries(ROLES.map((role) => [role, account.roles?.split(' ').includes(role)])),
      controls: Object.fromEntries(ROLES.map((role) => [role, may(admin, ROLE_NEEDS[role]) && { as: 'checkbox' }])),
      save: (values) => this.care.setRoles(admin, id, values),
    }));
  }

  @Get('email')
  @Access({ admin: 'look after accounts' })
  showEmail(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.email(visit, id);
  }

  @Post('email')
  @Access({ admin: 'look after accounts' })
  @Once()
  email(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'email', emailForm, ({ email }, admin) => ({
      title: t('Change their email address'),
      intro: [
        t(
          'It is now {email}. Whoever has the new address can reset the password, so be sure that it is theirs. Both addresses are told.',
          { email },
        ),
      ],
      controls: { email: { type: 'email', required: true } },
      save: (values) => this.care.setEmail(admin, id, values),
    }));
  }

  @Get('next_of_kin')
  @Access({ admin: 'look after accounts' })
  showKin(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.kin(visit, id);
  }

  @Post('next_of_kin')
  @Access({ admin: 'look after accounts' })
  kin(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'next_of_kin', kinForm, ({ kin, kinEmail }, admin) => ({
      title: t('Next of kin'),
      intro: [t('The member who may decide about this account if its owner dies. Leave both fields empty for none.')],
      saved: { kin: kin ?? '', email: kinEmail ?? '' },
      controls: { kin: {}, email: { type: 'email' } },
      save: (values) => this.care.setNextOfKin(admin, id, values),
    }));
  }

  @Get('skin')
  @Access({ admin: 'change members’ skins' })
  showSkin(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.skin(visit, id);
  }

  @Post('skin')
  @Access({ admin: 'change members’ skins' })
  skin(@CurrentVisit() visit: Visit, @Id('userId') id: number): Promise<Reply> {
    return this.pages.form(visit, id, 'skin', skinForm, async (account, admin) => {
      const skins = (await this.skins.availableTo(account)).filter(({ kind }) => kind === 'site');
      const options = [
        { value: '', label: t('The archive’s own look') },
        ...skins.map((skin) => ({ value: String(skin.id), label: skin.title })),
      ];
      return {
        title: t('Change their site skin'),
        saved: { skinId: String((await this.preferences.of(id)).siteSkin?.id ?? '') },
        controls: { skinId: { as: 'select-field', options } },
        save: ({ skinId }) => this.care.setSkin(admin, id, skinId ? idFrom(skinId) : null),
      };
    });
  }
}
