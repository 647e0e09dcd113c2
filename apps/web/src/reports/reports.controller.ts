import { Controller, Get, Headers, Post } from '@nestjs/common';
import { MAX_MESSAGE_LENGTH, type Queue, Reports } from '#archive/cases';
import { SiteSettings } from '#archive/settings';
import { Banners } from '#archive/site';
import { Skins } from '#archive/skins';
import { AccountChanges, type Member } from '#archive/users';
import { Site, buildId } from '#platform/config';
import { currentLanguage, languageCode, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { type Field, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { type FormParts, attempt, laidOut } from '../forms/laid-out.js';
import {
  Access,
  CurrentVisit,
  Once,
  Page,
  type Reply,
  type Visit,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { localPath } from '../paths.js';

function messageFields(form: string): Record<'email' | 'language' | 'summary' | 'text', Field<string>> {
  return {
    email: text(`${form}[email]`, () => t('Your email address')),
    language: text(`${form}[language]`, () => t('The language that you are writing in')),
    summary: text(`${form}[summary]`, () => t('In a few words')),
    text: text(`${form}[comment]`, () => t('The whole story')),
  };
}

const abuseForm = new FormDefinition({
  url: text('abuse_report[url]', () => t('The address of what you are reporting')),
  ...messageFields('abuse_report'),
});
const supportForm = new FormDefinition({
  ...messageFields('feedback'),
  browser: text('feedback[user_agent]', () => t('Your browser')),
  page: text('feedback[referer]', () => t('The page that you came from')),
  skin: text('feedback[site_skin]', () => t('Your site skin')),
  version: text('feedback[site_revision]', () => t('The site’s version')),
});

const sent = (): Reply => redirect('/', t('Thank you. A volunteer will read your message, and answer by email.'));

@Controller()
@WhenSuspended('allowed')
export class ReportsController {
  constructor(
    private readonly accounts: AccountChanges,
    private readonly banners: Banners,
    private readonly reports: Reports,
    private readonly settings: SiteSettings,
    private readonly site: Site,
    private readonly skins: Skins,
  ) {}

  @Get('abuse_reports/new')
  @Access('anyone')
  async newReport(@CurrentVisit() { member, query }: Visit): Promise<Page> {
    const path = localPath(query.get('url'));
    return this.abusePage(abuseForm.with({ ...(await this.senderOf(member)), url: path ? this.site.url + path : '' }));
  }

  @Post('abuse_reports')
  @Access('anyone')
  @Once()
  report(@CurrentVisit() { member, fields }: Visit): Promise<Reply> {
    const form = abuseForm.read(fields);
    return attempt(
      form,
      () => this.reports.reportAbuse(member, form.values).then(sent),
      (refused) => this.abusePage(refused),
    );
  }

  @Get('support')
  @Access('anyone')
  async newRequest(@CurrentVisit() { member, cameFrom }: Visit, @Headers('user-agent') browser = ''): Promise<Page> {
    const worn = member?.preferences?.siteSkin;
    const skin = worn ? ((await this.skins.availableTo(member)).find(({ id }) => id === worn.id)?.title ?? '') : '';
    const surroundings = {
      browser: browser.slice(0, 500),
      page: cameFrom.split('?')[0]!.slice(0, 2000),
      skin,
      version: buildId,
    };
    return this.supportPage(supportForm.with({ ...(await this.senderOf(member)), ...surroundings }));
  }

  @Post('support')
  @Access('anyone')
  @Once()
  request(@CurrentVisit() { member, fields }: Visit): Promise<Reply> {
    const form = supportForm.read(fields);
    return attempt(
      form,
      () => this.reports.askForSupport(member, form.values).then(sent),
      (refused) => this.supportPage(refused),
    );
  }

  private async senderOf(member: Member | null): Promise<{ email: string; language: string }> {
    return {
      email: member ? (await this.accounts.addressesOf(member)).email : '',
      language: languageCode(currentLanguage()) ?? '',
    };
  }

  private async abusePage(form: FormOf<typeof abuseForm>): Promise<Page> {
    const controls = { url: { required: true }, ...(await this.messageControls('abuse')) };
    const view = {
      title: t('Report abuse'),
      mainClass: 'abuse_reports-new',
      noIndex: true,
      intro: [
        t(
          'Tell us what breaks the rules, and where. A volunteer reads every report. The person that you report is not told who you are.',
        ),
      ],
      links: [
        { label: t('The content policy'), path: '/content' },
        { label: t('Takedown requests'), path: '/dmca' },
        { label: t('For anything else, write to support'), path: '/support' },
      ],
      form: laidOut({ form, controls, action: '/abuse_reports', button: t('Send the report') }),
    };
    return page('forms/page', view, form.status);
  }

  /** It shows each visitor their own browser, so it is never kept for another. */
  private async supportPage(form: FormOf<typeof supportForm>): Promise<Page> {
    const [{ supportFormOff, supportOffText }, notice] = [
      await this.settings.read(),
      await this.banners.activeIn('support'),
    ];
    const hint = t(
      'This and the fields below are sent with your message, to help with faults. Empty any that you would rather keep to yourself.',
    );
    const controls = {
      ...(await this.messageControls('support')),
      browser: { hint },
      page: {},
      skin: form.values.skin !== '' && {},
      version: {},
    };
    const view = {
      title: t('Support'),
      mainClass: 'feedbacks-new',
      notice: notice && { style: notice.style, content: safe(notice.content) },
      intro: [
        supportFormOff
          ? supportOffText || t('The support form is off just now.')
          : t('Ask a question, tell us of a fault, or suggest something.'),
      ],
      links: [
        { label: t('Help'), path: '/faq' },
        { label: t('Known issues'), path: '/known_issues' },
        { label: t('Report abuse'), path: '/abuse_reports/new' },
      ],
      form: !supportFormOff && laidOut({ form, controls, action: '/support', button: t('Send') }),
    };
    return page('forms/page', view, form.status).forOneVisitor();
  }

  private async messageControls(queue: Queue): Promise<FormParts['controls']> {
    const options = (await this.reports.languagesFor(queue)).map(({ code, name }) => ({ value: code, label: name }));
    return {
      email: {
        type: 'email',
        autocomplete: 'email',
        required: true,
        hint: t('The answer and your copy are sent to it.'),
      },
      language: { as: 'select-field', options },
      summary: { required: true, hint: t('Up to 100 characters.') },
      text: {
        as: 'text-area',
        rows: 8,
        required: true,
        hint: t('Plain text, up to {max, number} characters.', { max: MAX_MESSAGE_LENGTH }),
      },
    };
  }
}
