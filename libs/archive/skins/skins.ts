import { Injectable } from '@nestjs/common';
import { ActivityLog, type Admin, canAdmin } from '#archive/admins';
import { type Member, Preferences } from '#archive/users';
import { Database, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, NotFound, type Verdict, allow, deny, enforce, refuseIfEditedSince } from '#platform/rules';
import type { SkinKind } from '#text/css';
import { type SkinInput, skinFrom } from './skin-fields.js';
import { Skin } from './skin.entity.js';

const MAX_SKINS = 1000;
const OFFERS_SHOWN = 20;

export type ListedSkin = Pick<Skin, 'id' | 'userId' | 'kind' | 'title' | 'sharing'>;

export function canEditSkin(member: Member, skin: Pick<Skin, 'userId' | 'sharing'>): Verdict {
  if (skin.userId !== member.id) return deny(t('That skin belongs to someone else.'));
  return skin.sharing === 'approved'
    ? deny(t('Other people’s works may use this skin, so it stays as it was approved.'))
    : allow;
}

@Injectable()
export class Skins {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly preferences: Preferences,
  ) {}

  /** Their own, then everyone's. */
  availableTo(member: Member): Promise<ListedSkin[]> {
    return sql`
      SELECT id, userId, kind, title, sharing FROM skins WHERE userId = ${member.id} OR sharing = 'approved'
      ORDER BY userId <=> ${member.id} DESC, title LIMIT ${MAX_SKINS * 2}`.rows(this.db.read);
  }

  async find(member: Member, id: number): Promise<Skin> {
    const skin = await this.db.read.findOneBy(Skin, [
      { id, userId: member.id },
      { id, sharing: 'approved' },
    ]);
    if (!skin) throw new NotFound();
    return skin;
  }

  async create(member: Member, kind: SkinKind, input: SkinInput): Promise<number> {
    const details = skinFrom(input, kind);
    return this.db.transaction(async (tx) => {
      if ((await tx.countBy(Skin, { userId: member.id })) >= MAX_SKINS)
        throw new Invalid({ title: t('An account can have at most {max, number} skins.', { max: MAX_SKINS }) });
      return (await tx.save(tx.create(Skin, { ...details, kind, userId: member.id, edits: 0 }))).id;
    });
  }

  async update(member: Member, id: number, input: SkinInput, basedOn?: number): Promise<void> {
    const details = skinFrom(input, (await this.find(member, id)).kind);
    await this.db.transaction(async (tx) => {
      const skin = await this.lock(tx, member, id);
      refuseIfEditedSince(skin, basedOn);
      await tx.update(Skin, id, { ...details, edits: skin.edits + 1 });
      if (await this.isWorn(tx, member, id))
        await this.preferences.write(tx, member.id, { siteSkin: { id, edits: skin.edits + 1 } });
    });
  }

  /** Works that used it go on without a skin. */
  async delete(member: Member, id: number): Promise<void> {
    await this.db.transaction(async (tx) => {
      await this.lock(tx, member, id);
      await tx.delete(Skin, id);
      if (await this.isWorn(tx, member, id)) await this.preferences.write(tx, member.id, { siteSkin: null });
    });
  }

  /** Makes a site skin the member's look, or with null goes back to the archive's. */
  wear(member: Member, id: number | null): Promise<void> {
    return this.db.transaction((tx) => this.dress(tx, member, id));
  }

  async dress(tx: Transaction, member: Member, id: number | null): Promise<void> {
    const siteSkin = await sql`
      SELECT id, edits FROM skins WHERE id = ${id} AND kind = 'site' AND (userId = ${member.id} OR sharing = 'approved') LOCK IN SHARE MODE
    `.row<Pick<Skin, 'id' | 'edits'>>(tx);
    if (id !== null && !siteSkin) throw new NotFound();
    await this.preferences.write(tx, member.id, { siteSkin: siteSkin ?? null });
  }

  offered(): Promise<Skin[]> {
    return this.db.read.find(Skin, { where: { sharing: 'offered' }, order: { id: 'ASC' }, take: OFFERS_SHOWN });
  }

  /** `edits` is what the admin saw. False if the skin has changed since, or is no longer offered. */
  async review(admin: Admin, { id, edits }: Pick<Skin, 'id' | 'edits'>, isApproved: boolean): Promise<boolean> {
    enforce(canAdmin(admin, 'approve work skins'));
    return this.db.transaction(async (tx) => {
      const { affected } = await tx.update(
        Skin,
        { id, edits, sharing: 'offered' },
        { sharing: isApproved ? 'approved' : 'private' },
      );
      if (affected)
        await this.activities.record(tx, admin, {
          action: isApproved ? 'approve skin' : 'decline skin',
          target: `skin ${id}`,
          summary: '',
        });
      return Boolean(affected);
    });
  }

  private async lock(tx: Transaction, member: Member, id: number): Promise<Skin> {
    const skin = await tx.findOne(Skin, { where: { id, userId: member.id }, lock: { mode: 'pessimistic_write' } });
    if (!skin) throw new NotFound();
    enforce(canEditSkin(member, skin));
    return skin;
  }

  private async isWorn(tx: Transaction, member: Member, id: number): Promise<boolean> {
    return (await this.preferences.of(member.id, tx)).siteSkin?.id === id;
  }
}
