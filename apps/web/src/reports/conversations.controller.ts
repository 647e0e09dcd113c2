import { Controller, Get, Post } from '@nestjs/common';
import { Reports } from '#archive/cases';
import { t, utcMinute } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { type FormParts, attempt, laidOut } from '../forms/laid-out.js';
import { Access, Fields, Once, Page, QueryText, type Reply, page, redirect } from '../http/index.js';
import { withParameter } from '../paths.js';

const replyForm = new FormDefinition({ token: text('token'), text: text('reply[text]', () => t('Your message')) });

/** Where the link in a volunteers' mail leads. It needs no login. */
@Controller('support/conversation')
export class ConversationsController {
  constructor(private readonly reports: Reports) {}

  @Get()
  @Access('anyone')
  show(@QueryText('token') token: string): Promise<Page> {
    return this.conversationPage(replyForm.with({ token }));
  }

  @Post()
  @Access('guest')
  @Once()
  reply(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = replyForm.read(fields);
    const send = async (): Promise<Reply> => {
      await this.reports.reply(form.values.token, form.values);
      return redirect(
        withParameter('/support/conversation', 'token', form.values.token),
        t('The volunteers have your message.'),
      );
    };
    return attempt(form, send, (refused) => this.conversationPage(refused));
  }

  private async conversationPage(form: FormOf<typeof replyForm>): Promise<Page> {
    const entries = await this.reports.conversationFor(form.values.token);
    const controls: FormParts['controls'] = {
      token: { as: 'hidden-field' },
      text: { as: 'text-area', required: true },
    };
    const view = {
      title: t('Your conversation with the volunteers (#{number})', { number: String(entries[0]!.caseId) }),
      mainClass: 'feedbacks-show',
      noIndex: true,
      entries: entries.map(({ kind, summary, text: words, createdAt }) => ({
        kind,
        from: kind === 'answer' ? t('The volunteers') : t('You'),
        time: utcMinute(createdAt),
        summary,
        words,
      })),
      form: laidOut({ form, controls, action: '/support/conversation', button: t('Send') }),
    };
    return page('reports/conversation', view, form.status).forOneVisitor();
  }
}
