import { Controller, Delete, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { ImportKeys } from '#archive/opendoors';
import { t, utcMinute } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { secretPage } from '../../forms/secret.js';
import { Access } from '../../http/access.js';
import { CurrentViewer, CurrentVisit, Id, pageNumberIn } from '../../http/parameters.js';
import { Page, redirect, Reply } from '../../http/replies.js';
import type { Visit } from '../../http/visit.js';
import { listPage } from '../console-lists.js';
import { consoleLinks } from '../console-menu.js';

const PATH = '/admin/api_keys';

const keyForm = new FormDefinition({ name: text('api_key[name]', () => t('Whom a new key is for')) });

@Controller(PATH)
export class ImportKeysController {
  constructor(private readonly keys: ImportKeys) {}

  @Get()
  @Access({ admin: 'manage API keys' })
  index(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.show(visit, keyForm.with({}));
  }

  @Post()
  @Access({ admin: 'manage API keys' })
  create(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = keyForm.read(visit.fields);
    const create = async (): Promise<Reply> =>
      secretPage({
        title: t('The new API key'),
        mainClass: 'admin-console',
        dashboard: consoleLinks(admin, PATH),
        secret: await this.keys.create(admin, form.values),
        advice: t('Whoever has it can import works and bookmarks as any archivist.'),
        backPath: PATH,
      });
    return attempt(form, create, (refused) => this.show(visit, refused));
  }

  @Delete(':entryId')
  @Access({ admin: 'manage API keys' })
  async revoke(@CurrentViewer() admin: Admin, @Id('entryId') id: number): Promise<Reply> {
    await this.keys.revoke(admin, id);
    return redirect(PATH, t('That key no longer works.'));
  }

  private async show(visit: Visit, form: FormOf<typeof keyForm>): Promise<Page> {
    return listPage(visit, PATH, {
      title: t('API keys'),
      intro: [t('A key opens the Open Doors API, by which archivists import the works of an archive that is closing.')],
      form: { form, controls: { name: { required: true } }, action: PATH, button: t('Make a key') },
      found: await this.keys.page(pageNumberIn(visit.query)),
      row: ({ id, name, createdAt, revokedAt }) => ({
        title: name,
        marks: [revokedAt && t('Revoked')],
        hint: [utcMinute(createdAt)],
        buttons: [!revokedAt && { label: t('Revoke'), action: `${PATH}/${id}`, method: 'delete' }],
      }),
      empty: t('There are no keys.'),
    });
  }
}
