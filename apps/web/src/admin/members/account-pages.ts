import { Injectable } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { CaseWork } from '#archive/cases';
import { type AccountDetails, AccountLookup } from '#archive/moderation';
import { t } from '#platform/i18n';
import type { Field } from '../../forms/fields.js';
import { Form, FormDefinition, type ValuesOf } from '../../forms/form.js';
import { type FormParts, attempt } from '../../forms/laid-out.js';
import { Page, type Reply, type Visit, redirect } from '../../http/index.js';
import { paths } from '../../paths.js';
import { formPage } from '../console.view.js';
import type { Link } from '../../lists/rows.view.js';
import { caseOr } from '../moderation/item.view.js';

export const ACCOUNTS = '/admin/users';

/** The account that a page of the console is about, and the admin as acting for a case if one is named. */
@Injectable()
export class AccountPages {
  constructor(
    private readonly caseWork: CaseWork,
    private readonly lookup: AccountLookup,
  ) {}

  async open({ viewer, query }: Visit, id: number): Promise<{ admin: Admin; account: AccountDetails }> {
    const admin = await this.caseWork.actingFor(viewer as Admin, query.get('case'));
    return { admin, account: await this.lookup.find(admin, id) };
  }

  /** Shows a form about an account, or carries it out if it has been sent. `page` is its place under the account's address. */
  async form<Shape extends Record<string, Field<unknown>>>(
    visit: Visit,
    id: number,
    page: string,
    definition: FormDefinition<Shape>,
    describe: (account: AccountDetails, admin: Admin) => Promise<AccountForm<Shape>> | AccountForm<Shape>,
  ): Promise<Reply> {
    const { admin, account } = await this.open(visit, id);
    const { saved, save, onward, ...parts } = await describe(account, admin);
    const back = caseOr(admin, paths.adminUser(account));
    const show = (form: Form<Shape>): Page =>
      formPage(admin, ACCOUNTS, {
        names: [account.username],
        button: t('Save'),
        ...parts,
        form,
        action: paths.adminUser(account, page, admin.caseId),
        cancelPath: back,
      });
    if (visit.method !== 'POST') return show(definition.with(saved ?? {}));
    const form = definition.read(visit.fields, saved);
    const write = async (): Promise<Reply> => {
      await save(form.values);
      return redirect(onward ?? back, t('That is done.'));
    };
    return attempt(form, write, show);
  }
}

interface AccountForm<Shape extends Record<string, Field<unknown>>> extends Pick<
  FormParts,
  'controls' | 'isDangerous'
> {
  title: string;
  intro?: (string | false)[];
  links?: Link[];
  button?: string;
  saved?: Partial<ValuesOf<Shape>>;
  save: (values: ValuesOf<Shape>) => Promise<unknown>;
  onward?: string;
}
