import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { renderSVG } from 'uqr';
import { type Admin, TwoStepLogin } from '#archive/admins';
import { t } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { SESSION_COOKIE } from '../../http/cookies.js';
import {
  Access,
  Content,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Page,
  QueryText,
  type Reply,
  type Visit,
  redirect,
} from '../../http/index.js';
import { consolePage } from '../console.view.js';

const PATH = '/admin/totp';

const stepForm = new FormDefinition({
  password: text('admin[password]', () => t('Your password')),
  pass: text('pass'),
  code: text('admin[code]', () => t('The code that the app shows')),
});
type StepForm = FormOf<typeof stepForm>;

@Controller(PATH)
export class TwoStepsController {
  constructor(private readonly twoSteps: TwoStepLogin) {}

  @Get()
  @Access({ admin: 'use the console' })
  show(@CurrentViewer() admin: Admin): Promise<Page> {
    return this.statePage(admin, stepForm.with({}));
  }

  @Post()
  @Access({ admin: 'use the console' })
  begin(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    return this.withPassword(admin, fields, async (password) =>
      this.scanPage(admin, stepForm.with({ pass: await this.twoSteps.begin(admin, password) })),
    );
  }

  @Get('code.svg')
  @Access({ admin: 'use the console' })
  async picture(@CurrentViewer() admin: Admin, @QueryText('pass') pass: string): Promise<Reply> {
    const { uri } = await this.twoSteps.secretFor(admin, pass);
    return new Content('image/svg+xml', renderSVG(uri, { border: 4 })).forOneVisitor();
  }

  @Put()
  @Access({ admin: 'use the console' })
  async enable(@CurrentViewer() admin: Admin, @CurrentVisit() { fields, cookies }: Visit): Promise<Reply> {
    if ((await this.twoSteps.stateOf(admin)).isOn)
      return redirect(PATH, t('Two-step login is on. Backup codes are shown only once, but you can make new ones.'));
    const form = stepForm.read(fields);
    const enable = async (): Promise<Reply> =>
      codesPage(admin, await this.twoSteps.enable(admin, form.values.pass, form.values.code, cookies[SESSION_COOKIE]!));
    return attempt(form, enable, (refused) => this.scanPage(admin, refused));
  }

  @Post('backup_codes')
  @Access({ admin: 'use the console' })
  replaceCodes(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    return this.withPassword(admin, fields, async (password) =>
      codesPage(admin, await this.twoSteps.newBackupCodes(admin, password)),
    );
  }

  @Delete()
  @Access({ admin: 'use the console' })
  disable(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    return this.withPassword(admin, fields, async (password) => {
      await this.twoSteps.disable(admin, password);
      return redirect(PATH, t('Two-step login is off.'));
    });
  }

  private withPassword(
    admin: Admin,
    fields: URLSearchParams,
    act: (password: string) => Promise<Reply>,
  ): Promise<Reply> {
    const form = stepForm.read(fields);
    return attempt(
      form,
      () => act(form.values.password),
      (refused) => this.statePage(admin, refused),
    );
  }

  private async statePage(admin: Admin, form: StepForm): Promise<Page> {
    const view = { title: t('Two-step login'), ...form.view, ...(await this.twoSteps.stateOf(admin)) };
    return consolePage(admin, PATH, 'admin/staff/two-steps', view, form.status);
  }

  private async scanPage(admin: Admin, form: StepForm): Promise<Page> {
    const { key, uri } = await this.twoSteps.secretFor(admin, form.values.pass);
    const view = { title: t('Set up two-step login'), ...form.view, key: key.replace(/.{4}(?!$)/g, '$& '), uri };
    return consolePage(admin, PATH, 'admin/staff/scan', view, form.status).forOneVisitor();
  }
}

function codesPage(admin: Admin, codes: string[]): Page {
  return consolePage(admin, PATH, 'admin/staff/backup-codes', { title: t('Your backup codes'), codes }).forOneVisitor();
}
