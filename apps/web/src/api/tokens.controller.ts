import { Controller, Delete, Get, Post } from '@nestjs/common';
import { AccessTokens, type Member, SCOPES } from '#archive/users';
import { dayText, t } from '#platform/i18n';
import { type Row, rowsView } from '../lists/rows.view.js';
import { choices, optionsFrom, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { secretPage } from '../forms/secret.js';
import { Access, WhenSuspended } from '../http/access.js';
import { Fields, Id, OwnAccount } from '../http/parameters.js';
import { page, Page, redirect, Reply } from '../http/replies.js';
import { paths } from '../paths.js';
import { settingsLinks } from '../settings/settings.view.js';

const tokenForm = new FormDefinition({
  name: text('token[name]', () => t('What it is for')),
  scopes: choices('token[scopes][]', () => t('It may')),
  days: text('token[days]', () => t('It expires')),
});

@Controller('users/:username/tokens')
@WhenSuspended('allowed')
export class TokensController {
  constructor(private readonly tokens: AccessTokens) {}

  @Get()
  @Access('member')
  index(@OwnAccount() member: Member): Promise<Page> {
    return this.show(member, tokenForm.with({ scopes: ['works:read'], days: '365' }));
  }

  @Post()
  @Access('member')
  create(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = tokenForm.read(fields);
    const create = async (): Promise<Reply> =>
      secretPage({
        title: t('Your new token'),
        mainClass: 'tokens-create dashboard',
        dashboard: settingsLinks(member, 'tokens'),
        secret: await this.tokens.create(member, form.values),
        advice: t('Give it only to a program that you trust, since that can then act for you.'),
        backPath: paths.userPage(member, 'tokens'),
      });
    return attempt(form, create, (refused) => this.show(member, refused));
  }

  @Delete(':tokenId')
  @Access('member')
  async revoke(@OwnAccount() member: Member, @Id('tokenId') id: number): Promise<Reply> {
    await this.tokens.revoke(member, id);
    return redirect(paths.userPage(member, 'tokens'), t('That token no longer works.'));
  }

  private async show(member: Member, form: FormOf<typeof tokenForm>): Promise<Page> {
    const path = paths.userPage(member, 'tokens');
    const lifetimes = [
      { value: '30', label: t('In 30 days') },
      { value: '365', label: t('In a year') },
      { value: '0', label: t('Never') },
    ];
    const rows = (await this.tokens.of(member)).map(({ id, name, scopes, createdAt, expiresAt, usedAt }): Row => ({
      title: name,
      marks: [expiresAt && expiresAt < new Date() && t('Expired')],
      text: scopes.join(', '),
      hint: [
        t('Made {date}', { date: dayText(createdAt) }),
        usedAt ? t('Last used {date}', { date: dayText(usedAt) }) : t('Never used'),
        expiresAt && t('Until {date}', { date: dayText(expiresAt) }),
      ],
      buttons: [{ label: t('Revoke'), action: `${path}/${id}`, method: 'delete' }],
    }));
    const view = {
      title: t('Tokens'),
      mainClass: 'tokens-index dashboard',
      dashboard: settingsLinks(member, 'tokens'),
      intro: [
        t(
          'A token lets a program use the API for you, without your password. Changing your password revokes them all.',
        ),
      ],
      links: [{ label: t('About the API'), path: '/api' }],
      form: laidOut({
        form,
        controls: {
          name: { required: true },
          scopes: { as: 'choices', options: optionsFrom(SCOPES) },
          days: { as: 'select-field', options: lifetimes },
        },
        action: path,
        button: t('Make a token'),
      }),
      rows: rowsView(rows),
      empty: t('You have no tokens.'),
    };
    return page('lists/page', view, form.status);
  }
}
