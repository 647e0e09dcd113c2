import input from '@inquirer/input';
import password from '@inquirer/password';
import { z } from 'zod';
import { type Settings, SetupProblem } from '#platform/config';
import { placeFrom } from '#stack/backups';
import { say } from '../common.js';

export interface Answers {
  domain: string;
  email: string;
  smtp: string;
  from: string;
  backupTo: string;
  s3: Settings['backup']['s3'];
}

/** For a run that asks nothing. */
export function answersIn({ site, alerts, mail, backup }: Settings): Answers {
  const given = (value: string | undefined, setting: string): string => {
    if (value) return value;
    const variable = `KEEPSAKE_${setting.replace('.', '_').toUpperCase()}`;
    throw new SetupProblem(`With --yes, ${setting} must be in keepsake.yml, or ${variable} in the environment.`);
  };
  const domain = domainFrom(given(site.url, 'site.url'));
  return {
    domain,
    email: given(alerts.mail[0], 'alerts.mail'),
    smtp: given(mail.smtp, 'mail.smtp'),
    from: mail.from ?? `no-reply@${domain}`,
    backupTo: backupPlaceFrom(given(backup.to, 'backup.to')),
    s3: backup.s3,
  };
}

/** What is set already is offered again, so Enter keeps it. */
export async function askAbout({ site, alerts, mail, backup }: Settings): Promise<Answers> {
  say(
    'The domain must lead to this machine already, with ports 80 and 443 open. Nothing changes until the last answer.',
  );
  say(
    'Its certificate comes from Let’s Encrypt, whose terms you accept by going on: https://letsencrypt.org/repository/',
  );
  const domain = await ask('The site’s address, such as archive.example:', site.url, domainFrom);
  const email = await ask('Your email address, for alerts and a test mail:', alerts.mail[0], emailFrom);
  const smtp = await askForMailServer(mail.smtp ? new URL(mail.smtp) : undefined);
  const from = await ask('The address that mail comes from:', mail.from ?? `no-reply@${domain}`, emailFrom);
  const backupTo = await ask(
    'Where backups go, a folder on another disk or s3://BUCKET/FOLDER:',
    backup.to,
    backupPlaceFrom,
  );
  const s3 = backupTo.startsWith('s3://') ? await askForBucket(backup.s3) : backup.s3;
  return { domain, email, smtp, from, backupTo, s3 };
}

async function askForMailServer(saved: URL | undefined): Promise<string> {
  const server = await ask('The SMTP server, such as smtp.example:587:', saved?.host, mailServerFrom);
  const login = await ask('Its login, if it has one:', saved && decodeURIComponent(saved.username), (typed) => typed);
  if (server.host === saved?.host) server.search = saved.search;
  if (!login) return server.href;
  server.username = encodeURIComponent(login);
  server.password = encodeURIComponent(await askSecret('Its password', saved && decodeURIComponent(saved.password)));
  return server.href;
}

async function askForBucket(saved: Answers['s3']): Promise<Answers['s3']> {
  const asTyped = (typed: string): string => typed;
  const withScheme = (typed: string): string | undefined =>
    typed ? typed.replace(/^(?!https?:)/, 'https://') : undefined;
  return {
    endpoint: await ask('The S3 server’s address, or nothing for Amazon’s:', saved.endpoint, withScheme),
    region: await ask('Its region:', saved.region, asTyped),
    accessKey: await ask('Its access key:', saved.accessKey, asTyped),
    secretKey: await askSecret('Its secret key', saved.secretKey),
  };
}

/** Asks again for as long as `read` refuses the answer. */
async function ask<Value>(message: string, saved: string | undefined, read: (typed: string) => Value): Promise<Value> {
  const validate = (typed: string): true | string => {
    try {
      read(typed.trim());
      return true;
    } catch (error) {
      return (error as Error).message;
    }
  };
  return read((await input({ message, default: saved, validate }).catch(stop)).trim());
}

async function askSecret(name: string, saved: string | undefined): Promise<string> {
  const message = saved ? `${name}, or Enter to keep it:` : `${name}:`;
  return (await password({ message, mask: true }).catch(stop)) || (saved ?? '');
}

function stop(): never {
  throw new SetupProblem('Nothing was changed.');
}

export function domainFrom(typed: string): string {
  const url = URL.parse(typed.replace(/^(?!https?:\/\/)/i, 'https://'));
  const domain = url?.hostname.replace(/\.$/, '') ?? '';
  if (/^(?:[a-z\d-]+\.)+[a-z][a-z\d-]+$/.test(domain) && !url!.port && url!.pathname === '/') return domain;
  throw new SetupProblem('Give a domain name, such as archive.example, with no port and no path.');
}

function emailFrom(typed: string): string {
  if (z.email().safeParse(typed).success) return typed;
  throw new SetupProblem('Give one email address.');
}

/** Port 465 speaks TLS from the start, and any other begins plain. */
export function mailServerFrom(typed: string): URL {
  const [, scheme, host, port] = /^(?:(smtps?):\/\/)?([\w.-]+)(?:[: ]+(\d{1,5}))?\/?$/.exec(typed.toLowerCase()) ?? [];
  if (!host) throw new SetupProblem('Give a host and a port, such as smtp.example:587. Its login is asked for next.');
  const number = port ?? (scheme === 'smtps' ? '465' : '587');
  return new URL(`${scheme ?? (number === '465' ? 'smtps' : 'smtp')}://${host}:${number}`);
}

export function backupPlaceFrom(typed: string): string {
  const place = placeFrom(typed);
  if (!/^(?:\/.|s3:)/i.test(typed) || /^\/(?:home|root|tmp|usr|etc|boot|var\/tmp)(?:\/|$)/.test(place))
    throw new SetupProblem(
      'Give s3://BUCKET/FOLDER, or a whole path such as /mnt/backup/keepsake. The service cannot write to home, temporary or system folders.',
    );
  return place;
}
