import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { compile } from 'html-to-text';
import { type SendMailOptions, type Transporter, createTransport } from 'nodemailer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import { SetupProblem, Site } from '#platform/config';
import { hashOf } from '#platform/credentials';
import type { QueuedMail } from './mail-queue.js';
import type { Mail } from './mail.js';

type Letter = Mail & Pick<QueuedMail, 'mailKey' | 'createdAt'> & { id: number | string };

/** Where a mail is handed over: a pool of connections to the SMTP server, or the data folder if there is none. */
export class PostBox {
  private readonly transport: Transporter;

  constructor(private readonly site: Site) {
    const { smtp, connections, timeout } = site.settings.mail;
    const common = { dkim: dkimOf(site) };
    const timeouts = { connectionTimeout: timeout, greetingTimeout: timeout, socketTimeout: timeout };
    const pooling = { pool: true, maxConnections: connections, maxRequeues: 0 } as const;
    // Or someone on the way could have the password sent in the clear.
    const requireTLS = Boolean(smtp && new URL(smtp).password);
    this.transport = smtp
      ? createTransport({ ...common, ...timeouts, ...pooling, requireTLS, url: smtp })
      : createTransport({ ...common, streamTransport: true, buffer: true });
  }

  async post(mail: Letter): Promise<void> {
    const { message } = (await this.transport.sendMail(this.messageFor(mail))) as { message?: Buffer };
    if (this.site.settings.mail.smtp) return;
    const file = this.site.folder.path('mail', `${mail.createdAt.toISOString().replace(/\D|\.000/g, '')}-${mail.id}`);
    await mkdir(this.site.folder.path('mail'), { recursive: true, mode: 0o700 });
    await writeFile(`${file}.part`, message!);
    await rename(`${file}.part`, `${file}.eml`);
  }

  close(): void {
    this.transport.close();
  }

  private messageFor({
    mailKey,
    createdAt,
    recipient,
    subject,
    html,
    attachments,
    unsubscribeUrl,
  }: Letter): SendMailOptions {
    const address = senderOf(this.site);
    const unsubscribing = unsubscribeUrl && {
      'List-Unsubscribe': { prepared: true, value: `<${unsubscribeUrl}>` },
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    };
    return {
      from: { name: this.site.name, address },
      to: { name: '', address: recipient },
      // The same at every try, so that a mailbox can drop a second copy.
      messageId: `<${hashOf(`${this.site.secrets.signing} ${mailKey} ${createdAt.getTime()}`).toString('hex', 0, 16)}@${address.split('@')[1]}>`,
      subject: asPlainHeader(subject),
      html,
      attachments,
      text: textOf(html),
      headers: { 'Auto-Submitted': 'auto-generated', ...unsubscribing },
    };
  }
}

const textOf = compile({
  wordwrap: 72,
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    { selector: 'h2', options: { uppercase: false } },
  ],
});

/** A title that looks like `=?utf-8?…?=` would be decoded by the reader's program, unless it is itself encoded. */
function asPlainHeader(text: string): string {
  return text.includes('=?') ? encodeWord(text, 'B', 52) : text;
}

function senderOf(site: Site): string {
  const { hostname } = new URL(site.url);
  return site.settings.mail.from ?? `no-reply@${isIP(hostname) ? 'localhost' : hostname}`;
}

/** Throws a `SetupProblem` if the key cannot be used. */
export function dkimOf(site: Site): { domainName: string; keySelector: string; privateKey: string } | undefined {
  const { key, selector, domain = senderOf(site).split('@')[1]! } = site.settings.mail.dkim;
  if (!key) return undefined;
  try {
    const privateKey = readFileSync(resolve(site.folder.root, key), 'utf8');
    if (createPrivateKey(privateKey).asymmetricKeyType !== 'rsa') throw new TypeError('It is of another kind.');
    return { domainName: domain, keySelector: selector, privateKey };
  } catch (error) {
    throw new SetupProblem(
      `mail.dkim.key must name a file with an RSA private key in PEM form. ${(error as Error).message}`,
    );
  }
}
