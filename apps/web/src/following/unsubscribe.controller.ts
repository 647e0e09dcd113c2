import { Controller, Get, Post } from '@nestjs/common';
import { type MailStream, Unsubscribing } from '#archive/notifications';
import { SWITCHES } from '#archive/users';
import { t } from '#platform/i18n';
import { Access, Page, QueryText, page } from '../http/index.js';
import { withParameter } from '../paths.js';

/** The link at the foot of a mail. Opening it changes nothing, since mail scanners open every link (RFC 8058). */
@Controller('unsubscribe')
export class UnsubscribeController {
  constructor(private readonly unsubscribing: Unsubscribing) {}

  @Get()
  @Access('guest')
  confirm(@QueryText('token') token: string): Page {
    return unsubscribePage(this.unsubscribing.streamOf(token), withParameter('/unsubscribe', 'token', token));
  }

  /** A mailbox sends this by itself, and must not be redirected. */
  @Post()
  @Access('guest')
  async stop(@QueryText('token') token: string): Promise<Page> {
    const stream = this.unsubscribing.streamOf(token);
    await this.unsubscribing.stop(stream);
    return unsubscribePage(stream, null);
  }
}

function unsubscribePage(stream: MailStream, action: string | null): Page {
  const title = action ? t('Stop these emails?') : t('These emails have been stopped');
  return page('following/unsubscribe', {
    title,
    mainClass: 'unsubscribe-show',
    noIndex: true,
    what: describe(stream),
    action,
  });
}

function describe(stream: MailStream): string {
  if (stream.kind === 'guest') return t('All replies to comments that were left with your address.');
  if (stream.kind === 'preference')
    return t('Those of your preference “{label}”.', { label: SWITCHES[stream.name].label() });
  return stream.kind === 'search'
    ? t('The daily email for “{name}”, which stays on your Updates page.', { name: stream.name })
    : t(
        'Your subscription to “{name}”, which also leaves your Updates page. You can subscribe again on its own page.',
        { name: stream.name },
      );
}
