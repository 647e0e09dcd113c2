import { renderSVG } from 'uqr';
import type { Proof, TwoSteps } from '#archive/admins';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt } from '../forms/laid-out.js';
import { SESSION_COOKIE } from '../http/cookies.js';
import { Content, type Page, type Reply, type Visit, redirect } from '../http/index.js';

/** Where one kind of account has these pages. */
interface Place<Holder> {
  /** The first part of the fields' names. */
  scope: string;
  pathOf: (holder: Holder) => string;
  frame: (holder: Holder, template: string, view: { title: string }, status?: number) => Page;
}

type StepForm = FormOf<ReturnType<typeof stepFormFor>>;

/** Setting up two-step login, which is alike for admins and members. */
export class TwoStepPages<Holder> {
  private readonly form: ReturnType<typeof stepFormFor>;

  constructor(
    private readonly twoSteps: TwoSteps<Holder>,
    private readonly place: Place<Holder>,
  ) {
    this.form = stepFormFor(place.scope);
  }

  async show(holder: Holder, form: StepForm = this.form.with({})): Promise<Page> {
    const view = { title: t('Two-step login'), ...form.view, ...(await this.twoSteps.stateOf(holder)) };
    return this.page(holder, 'state', view, form.status);
  }

  begin(holder: Holder, visit: Visit): Promise<Reply> {
    return this.withPassword(holder, visit, async (proof) =>
      this.scanPage(holder, this.form.with({ pass: await this.twoSteps.begin(holder, proof) })),
    );
  }

  async picture(holder: Holder, pass: string): Promise<Reply> {
    const { uri } = await this.twoSteps.secretFor(holder, pass);
    return new Content('image/svg+xml', renderSVG(uri, { border: 4 })).forOneVisitor();
  }

  async enable(holder: Holder, { fields, cookies }: Visit): Promise<Reply> {
    if ((await this.twoSteps.stateOf(holder)).isOn)
      return redirect(
        this.place.pathOf(holder),
        t('Two-step login is on. Backup codes are shown only once, but you can make new ones.'),
      );
    const form = this.form.read(fields);
    const { pass, code } = form.values;
    const enable = async (): Promise<Reply> =>
      this.codesPage(holder, await this.twoSteps.enable(holder, pass, code, cookies[SESSION_COOKIE]!));
    return attempt(form, enable, (refused) => this.scanPage(holder, refused));
  }

  replaceCodes(holder: Holder, visit: Visit): Promise<Reply> {
    return this.withPassword(holder, visit, async (proof) =>
      this.codesPage(holder, await this.twoSteps.newBackupCodes(holder, proof)),
    );
  }

  disable(holder: Holder, visit: Visit): Promise<Reply> {
    return this.withPassword(holder, visit, async (proof) => {
      await this.twoSteps.disable(holder, proof);
      return redirect(this.place.pathOf(holder), t('Two-step login is off.'));
    });
  }

  private withPassword(holder: Holder, visit: Visit, act: (proof: Proof) => Promise<Reply>): Promise<Reply> {
    const form = this.form.read(visit.fields);
    return attempt(
      form,
      () => act({ currentPassword: form.values.currentPassword, clientAddress: visit.clientAddress }),
      (refused) => this.show(holder, refused),
    );
  }

  private async scanPage(holder: Holder, form: StepForm): Promise<Page> {
    const { key, uri } = await this.twoSteps.secretFor(holder, form.values.pass);
    const view = { title: t('Set up two-step login'), ...form.view, key: key.replace(/.{4}(?!$)/g, '$& '), uri };
    return this.page(holder, 'scan', view, form.status).forOneVisitor();
  }

  private codesPage(holder: Holder, codes: string[]): Page {
    return this.page(holder, 'backup-codes', { title: t('Your backup codes'), codes }).forOneVisitor();
  }

  private page(holder: Holder, name: string, view: { title: string; [value: string]: unknown }, status = 200): Page {
    const withPath = { ...view, path: this.place.pathOf(holder) };
    return this.place.frame(holder, `twosteps/${name}`, withPath, status);
  }
}

function stepFormFor(
  scope: string,
): FormDefinition<Record<'currentPassword' | 'pass' | 'code', ReturnType<typeof text>>> {
  return new FormDefinition({
    currentPassword: text(`${scope}[password]`, () => t('Your password')),
    pass: text('pass'),
    code: text(`${scope}[code]`, () => t('The code that the app shows')),
  });
}
