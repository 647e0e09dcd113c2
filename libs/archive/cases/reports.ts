import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Copies, type Item, Items, subjectOf } from '#archive/moderation';
import { SiteSettings } from '#archive/settings';
import { LanguageList } from '#archive/site';
import { type Member, User } from '#archive/users';
import { Signatures, email, hashOf } from '#platform/credentials';
import { Database, type Reader, type Transaction, sql } from '#platform/database';
import { type Language, languageCode, t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Denied, Invalid, refuse, required, textLine, textLines, validate } from '#platform/rules';
import { type CleanHtml, escapeText, listedPhraseIn, looksLikeSpam } from '#text';
import { type Case, type CaseEntry, MAX_MESSAGE_LENGTH, type Queue, addEntry, caseAbout, caseMail } from './case.js';

const MAX_URL_LENGTH = 2080;
/** From one address in 24 hours. */
const MAX_A_DAY = { report: 5, reply: 20 };
/** Past these a report still joins the case, but no further copy is taken. */
const COPY_LIMITS = { large: { reports: 5, days: 31 }, small: { reports: 3, days: 30 } };

export interface Message {
  email: string;
  language: string;
  summary: string;
  text: string;
}

/** What the sender of a support request is shown, and can clear, before it goes. */
const surroundings = z.object({
  browser: textLine(500),
  page: textLine(MAX_URL_LENGTH),
  skin: textLine(255),
  version: textLine(100),
});

/** What people outside send to the volunteers. Anyone can, and the reply never tells them more than they typed. */
@Injectable()
export class Reports {
  constructor(
    private readonly copies: Copies,
    private readonly db: Database,
    private readonly items: Items,
    private readonly languages: LanguageList,
    private readonly outbox: Outbox,
    private readonly settings: SiteSettings,
    private readonly signatures: Signatures,
  ) {}

  async languagesFor(queue: Queue): Promise<Language[]> {
    return (await this.languages.all()).filter((language) => language[queue === 'abuse' ? 'forAbuse' : 'forSupport']);
  }

  async reportAbuse(member: Member | null, input: Message & { url: string }): Promise<void> {
    const url = z
      .string()
      .transform(
        (typed, context) =>
          this.items.pathIn(typed.slice(0, MAX_URL_LENGTH))?.slice(0, MAX_URL_LENGTH) ??
          refuse(context, t('Give the address of a page on this archive.')),
      );
    const { url: path, ...message } = validate((await this.schemaFor('abuse')).extend({ url }), input);
    await checkRate(this.db.read, 'report', message.email, 'abuse');
    const ref = await this.items.at(path);
    const item = ref && (await this.items.read(ref));
    const subject = ref ? subjectOf(ref) : `page ${hashOf(path.toLowerCase()).toString('hex')}`;
    const about = { queue: 'abuse' as const, subject, path: item?.path ?? path, title: item?.title || message.summary };
    await this.receive(member, about, message, {
      details: JSON.stringify({ page: path }),
      copyId: item && (await this.copyOf(item)),
    });
  }

  async askForSupport(member: Member | null, input: Message & z.input<typeof surroundings>): Promise<void> {
    if ((await this.settings.read()).supportFormOff) throw new Denied(t('The support form is off just now.'));
    const { browser, page, skin, version, ...message } = validate(
      (await this.schemaFor('support')).extend(surroundings.shape),
      input,
    );
    const about = { queue: 'support' as const, subject: null, path: '', title: message.summary };
    await this.receive(member, about, message, { details: JSON.stringify({ browser, page, skin, version }) });
  }

  /** For the link in a mail, by which its recipient can write back. */
  pathFor(entryId: number): string {
    return `/support/conversation?token=${this.signatures.sign('case entry', String(entryId))}`;
  }

  /** What has passed between the volunteers and whoever the link was sent to, and nothing else of the case. */
  async conversationFor(token: string, reader: Reader = this.db.read): Promise<CaseEntry[]> {
    const entries = await sql`
      SELECT e.id, e.caseId, e.kind, e.userId, e.email, e.language, e.summary, e.text, e.createdAt
      FROM case_entries sent JOIN case_entries e ON e.caseId = sent.caseId AND e.email = sent.email
      WHERE sent.id = ${Number(this.signatures.verify('case entry', token.trim()))} ORDER BY e.createdAt LIMIT 500`.rows<CaseEntry>(
      reader,
    );
    if (entries.length === 0) throw new Denied(t('This link is not whole, or its conversation is no longer kept.'));
    return entries;
  }

  /** It opens the case again. */
  async reply(token: string, input: { text: string }): Promise<void> {
    const { caseId, email: address, userId, language } = (await this.conversationFor(token))[0]!;
    const { text } = validate(z.object({ text: required(textLines(MAX_MESSAGE_LENGTH)) }), input);
    await this.db.transaction(async (tx) => {
      await sql`UPDATE cases SET state = 'open' WHERE id = ${caseId}`.run(tx);
      await checkRate(tx, 'reply', address!);
      await addEntry(tx, caseId, { kind: 'reply', email: address, userId, language, text });
    });
  }

  private async receive(
    member: Member | null,
    about: Pick<Case, 'queue' | 'subject' | 'path' | 'title'>,
    message: Message,
    extras: Partial<CaseEntry>,
  ): Promise<void> {
    const isOwnAddress =
      member !== null && (await this.db.read.existsBy(User, { id: member.id, email: message.email }));
    const words = escapeText(`${message.summary} ${message.text}`) as CleanHtml;
    // Links are a report's evidence, so many count for no more than one.
    const wording = about.queue === 'abuse' ? (words.replace(/\bhttps?:\/\//gi, 'www.') as CleanHtml) : words;
    const isSuspect =
      !isOwnAddress &&
      (looksLikeSpam(wording) || Boolean(listedPhraseIn(words, (await this.settings.read()).spamWords)));
    await this.db.transaction(async (tx: Transaction) => {
      const { id, state } = await caseAbout(tx, { ...about, state: isSuspect ? 'spam' : 'open' });
      await checkRate(tx, 'report', message.email, about.queue);
      // A doubtful report must not be lost in a closed case, since one that quotes spam looks like spam.
      if (state !== 'open')
        await sql`UPDATE cases SET state = ${isSuspect ? 'spam' : 'open'}, queue = ${about.queue} WHERE id = ${id}`.run(
          tx,
        );
      const entryId = await addEntry(tx, id, {
        kind: 'report',
        ...message,
        ...extras,
        userId: isOwnAddress ? member.id : null,
      });
      // The copy would carry a spammer's words to any address that they chose.
      if (!isSuspect) await this.outbox.promise(tx, caseMail, [{ key: String(entryId), payload: { entryId } }]);
    });
  }

  /** A draft is nobody's to report, and is not copied. */
  private async copyOf(item: Item): Promise<number | null> {
    const { reports, days } = COPY_LIMITS[item.kind === 'work' || item.kind === 'user' ? 'large' : 'small'];
    const recent =
      await sql`SELECT id FROM copies WHERE subject = ${subjectOf(item)} AND createdAt > NOW() - INTERVAL ${days} DAY`.ids(
        this.db.read,
      );
    return item.states.includes('draft') || recent.length >= reports ? null : this.copies.take(item);
  }

  private async schemaFor(queue: Queue): Promise<z.ZodObject<Record<keyof Message, z.ZodType<string>>>> {
    const offered = (await this.languagesFor(queue)).map(({ code }) => code);
    const language = z.string().transform((typed, context) => {
      const code = typed.trim() || offered.length > 1 ? languageCode(typed) : offered[0];
      return code && offered.includes(code) ? code : refuse(context, t('Choose a language.'));
    });
    return z.object({
      email,
      language,
      summary: required(textLine(100)),
      text: required(textLines(MAX_MESSAGE_LENGTH)),
    });
  }
}

async function checkRate(reader: Reader, kind: keyof typeof MAX_A_DAY, address: string, queue?: Queue): Promise<void> {
  const max = MAX_A_DAY[kind];
  const today = await sql`
    SELECT e.id FROM case_entries e JOIN cases c ON c.id = e.caseId WHERE e.email = ${address} AND e.createdAt > NOW() - INTERVAL 1 DAY AND e.kind = ${kind}
      AND ${queue ? sql`(c.subject IS NULL) = ${queue === 'support'}` : sql`TRUE`} LIMIT ${max}`.ids(reader);
  if (today.length >= max)
    throw new Invalid({
      [kind === 'reply' ? 'text' : 'email']: t('One address can send {max} of these in 24 hours. Try again tomorrow.', {
        max,
      }),
    });
}
