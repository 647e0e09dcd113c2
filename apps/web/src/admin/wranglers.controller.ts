import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { stringify } from 'csv-stringify/sync';
import type { Admin } from '#archive/admins';
import { typeLabel } from '#archive/tags';
import { Profiles } from '#archive/users';
import { Assignments, WranglingLog } from '#archive/wrangling';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, Content, CurrentViewer, Fields, type Page, type Reply, redirect } from '../http/index.js';
import { paths } from '../paths.js';
import { consolePage } from './console.view.js';

const wranglerForm = new FormDefinition({ wrangler: text('wrangler', () => t('A member’s username')) });

@Controller()
export class WranglersController {
  constructor(
    private readonly assignments: Assignments,
    private readonly log: WranglingLog,
    private readonly profiles: Profiles,
  ) {}

  @Get('admin/wranglers')
  @Access({ admin: 'appoint wranglers' })
  index(@CurrentViewer() admin: Admin): Promise<Page> {
    return this.show(admin, wranglerForm.with({}));
  }

  @Post('admin/wranglers')
  @Access({ admin: 'appoint wranglers' })
  appoint(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    return this.change(admin, fields, true);
  }

  @Delete('admin/wranglers')
  @Access({ admin: 'appoint wranglers' })
  dismiss(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    return this.change(admin, fields, false);
  }

  @Get('tag_wranglers/:username/report_csv')
  @Access({ admin: 'export wrangling reports' })
  async report(@Param('username') username: string): Promise<Content> {
    const user = await this.profiles.findUser(username);
    const yesOrNo = (value: boolean): string => (value ? t('Yes') : t('No'));
    const rows = (await this.log.reportOn(user)).map((tag) => [
      tag.name,
      tag.touchedAt.toISOString(),
      typeLabel(tag.type),
      yesOrNo(tag.canonical),
      tag.canonicalName,
      tag.parents,
      yesOrNo(tag.unwrangleable),
    ]);
    const heading = [
      t('Name'),
      t('Last wrangled'),
      t('Type'),
      t('Canonical'),
      t('Synonym of'),
      t('Belongs to'),
      t('Unwrangleable'),
    ];
    const csv = stringify([heading, ...rows], { bom: true, escape_formulas: true, record_delimiter: 'windows' });
    return new Content('text/csv', csv).withHeader(
      'Content-Disposition',
      `attachment; filename="wrangled-by-${user.username}.csv"`,
    );
  }

  private async change(admin: Admin, fields: URLSearchParams, isWrangler: boolean): Promise<Reply> {
    const form = wranglerForm.read(fields);
    try {
      const name = await this.assignments.appoint(admin, form.values.wrangler, isWrangler);
      return redirect(
        '/admin/wranglers',
        isWrangler ? t('{name} is a wrangler.', { name }) : t('{name} is no longer a wrangler.', { name }),
      );
    } catch (error) {
      return this.show(admin, form.refusedBy(error));
    }
  }

  private async show(admin: Admin, form: FormOf<typeof wranglerForm>): Promise<Page> {
    const wranglers = (await this.assignments.wranglers()).map((wrangler) => ({
      name: wrangler.username,
      reportPath: paths.wranglerReport(wrangler),
    }));
    return consolePage(
      admin,
      '/admin/wranglers',
      'admin/wranglers',
      { title: t('Wranglers'), wranglers, ...form.view },
      form.status,
    );
  }
}
