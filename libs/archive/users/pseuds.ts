import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { z } from 'zod';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { HtmlFields, Invalid, NotFound, type Verdict, allow, deny, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { type Icon, iconFrom } from './icons.js';
import { lockAccount } from './member-facts.js';
import type { Member } from './member.js';
import { Pseud } from './pseud.entity.js';
import { namesChanged, pseudChanged } from './user.events.js';

export const MAX_PSEUDS = 1000;
export const MAX_PSEUD_DESCRIPTION_LENGTH = 500;

const pseudName = textLine(40)
  .transform((name) => name.normalize('NFC'))
  .refine((name) => /^[\p{L}\p{M}\p{Nd} _-]+$/u.test(name) && /[\p{L}\p{Nd}]/u.test(name), {
    error: () => t('Use 1 to 40 letters, digits, spaces, underscores and hyphens, with at least one letter or digit.'),
  })
  .refine((name) => name.toLowerCase() !== 'new', { error: () => t('That name is reserved.') });

export interface PseudInput {
  name: string;
  description: string;
  isDefault: boolean;
  iconAlt: string;
  iconComment: string;
  removeIcon: boolean;
  icon?: Buffer;
}

export function canDeletePseud(member: Member, pseud: Pick<Pseud, 'name' | 'isDefault'>): Verdict {
  if (pseud.isDefault) return deny(t('This is your default pseud. Make another the default first.'));
  return bearsUsername(member, pseud.name) ? deny(t('The pseud with your username cannot be deleted.')) : allow;
}

function bearsUsername({ username }: Member, name: string): boolean {
  return name.toLowerCase() === username.toLowerCase();
}

@Injectable()
export class Pseuds {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
  ) {}

  /** Adds a pseud, or with `id` changes one. `also` is saved with the change. */
  async save(member: Member, input: PseudInput, id?: number, also?: (tx: Transaction) => Promise<void>): Promise<void> {
    const schema = z.object({
      name: pseudName,
      description: this.html.basic(MAX_PSEUD_DESCRIPTION_LENGTH),
      isDefault: z.boolean(),
      iconAlt: textLine(250),
      iconComment: textLine(50),
    });
    const details = { ...validate(schema, input), cleanerVersion: CLEANER_VERSION };
    const icon = input.icon && (await iconFrom(input.icon));
    try {
      await this.db.transaction(async (tx) => {
        await lockAccount(tx, member);
        await also?.(tx);
        if (details.isDefault) await tx.update(Pseud, { userId: member.id, isDefault: true }, { isDefault: false });
        const pseudId = await (id ? this.change(tx, member, id, details) : this.add(tx, member, details));
        if (icon || input.removeIcon) await this.replaceIcon(tx, pseudId, icon);
        await this.events.record(tx, pseudChanged, { pseudId });
      });
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ name: t('You have a pseud of that name already.') }) : error;
    }
  }

  /** With no ids, the default. */
  async own(tx: Transaction, member: Member, ids: number[]): Promise<Pseud[]> {
    const pseuds = await tx.findBy(Pseud, {
      userId: member.id,
      ...(ids.length > 0 ? { id: In(ids) } : { isDefault: true }),
    });
    if (pseuds.length < new Set(ids).size)
      throw new Invalid({ pseudIds: t('You can post only under your own pseuds.') });
    return pseuds;
  }

  /** Reads `pseud (username)`, or a username alone. */
  async findByByline(tx: Transaction, byline: string): Promise<Pseud | undefined> {
    const [, name, username] =
      /^(?:(.+?) ?\( ?)?@?(\w{3,40})(?: ?\))?$/.exec(
        /^https?:\S+\/users\/(\w+)(?:\/profile)?\/?$/.exec(byline)?.[1] ?? byline.normalize('NFC'),
      ) ?? [];
    if (!username) return undefined;
    return sql`
      SELECT p.* FROM users u JOIN pseuds p ON p.userId = u.id
      WHERE u.username = ${username} AND u.activatedAt IS NOT NULL AND u.departure IS NULL AND p.name = ${name ?? username}
    `.row(tx);
  }

  async iconOf(pseudId: number, key: string): Promise<Buffer> {
    const icon = await sql`
      SELECT i.image FROM pseud_icons i JOIN pseuds p ON p.id = i.pseudId WHERE p.id = ${pseudId} AND p.iconKey = ${key}
    `.row<{ image: Buffer }>(this.db.read);
    if (!icon) throw new NotFound();
    return icon.image;
  }

  private async add(tx: Transaction, member: Member, details: Partial<Pseud>): Promise<number> {
    if ((await tx.countBy(Pseud, { userId: member.id })) >= MAX_PSEUDS)
      throw new Invalid({ name: t('An account can have at most {max, number} pseuds.', { max: MAX_PSEUDS }) });
    return (await tx.save(tx.create(Pseud, { ...details, userId: member.id }))).id;
  }

  private async change(
    tx: Transaction,
    member: Member,
    id: number,
    details: Pick<Pseud, 'name' | 'isDefault'>,
  ): Promise<number> {
    const pseud = await tx.findOneBy(Pseud, { id, userId: member.id });
    if (!pseud) throw new NotFound();
    if (pseud.isDefault && !details.isDefault)
      throw new Invalid({ isDefault: t('To change your default, tick this box on the other pseud.') });
    if (bearsUsername(member, pseud.name) && !bearsUsername(member, details.name))
      throw new Invalid({ name: t('This pseud follows your username. Change the username, or add another pseud.') });

    await tx.update(Pseud, id, { ...details, version: pseud.version + 1 });
    if (details.name !== pseud.name) await this.events.record(tx, namesChanged, { userId: member.id });
    return id;
  }

  private async replaceIcon(tx: Transaction, pseudId: number, icon: Icon | undefined): Promise<void> {
    await sql`DELETE FROM pseud_icons WHERE pseudId = ${pseudId}`.run(tx);
    if (icon) await sql`INSERT INTO pseud_icons (pseudId, image) VALUES (${pseudId}, ${icon.image})`.run(tx);
    await tx.update(Pseud, pseudId, { iconKey: icon?.key ?? null });
  }
}
