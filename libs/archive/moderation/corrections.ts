import { Injectable } from '@nestjs/common';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { type ExternalWorkInput, ExternalWorks } from '#archive/bookmarks';
import { PostingFields, type WorkInput } from '#archive/posting';
import { manyTagsChanged, tagsRefiled } from '#archive/tags';
import { AccountChanges, type Member, Profiles, Pseud, Pseuds } from '#archive/users';
import { Works } from '#archive/works';
import { refilterRequested } from '#archive/wrangling';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, NotFound, validate } from '#platform/rules';
import { plainTextOf } from '#text';
import { memberToActOn } from './account-lookup.js';
import { snapshotOf } from './item-actions.js';
import { Items } from './items.js';

/** What admins can rewrite, which is never a work's text. The log keeps what was there before. */
@Injectable()
export class Corrections {
  constructor(
    private readonly accounts: AccountChanges,
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly externals: ExternalWorks,
    private readonly fields: PostingFields,
    private readonly items: Items,
    private readonly profiles: Profiles,
    private readonly pseuds: Pseuds,
    private readonly works: Works,
  ) {}

  async retag(admin: Admin, id: number, input: WorkInput): Promise<void> {
    demand(admin, 'edit works’ tags');
    const { tags, language } = this.fields.work({ ...input, title: '-', content: null, takesAnyNumberOfTags: true });
    await this.db.transaction((tx) =>
      this.works.change(tx, id, async (work) => {
        const { details } = await this.items.find({ kind: 'work', id }, tx);
        Object.assign(work, { language, edits: work.edits + 1 });
        await this.works.replaceTags(tx, work, tags);
        await this.activities.record(tx, admin, {
          action: 'edit tags',
          target: `work ${id}`,
          summary: `${details.tags} (${details.language})`,
        });
      }),
    );
  }

  async rewriteExternal(admin: Admin, id: number, input: ExternalWorkInput): Promise<void> {
    demand(admin, 'edit external works');
    const details = validate(this.externals.schema, input);
    await this.db.transaction(async (tx) => {
      const before = await this.items.find({ kind: 'external', id }, tx);
      await this.externals.rewrite(tx, id, details);
      await this.activities.record(tx, admin, {
        action: 'edit external work',
        target: `external ${id}`,
        summary: snapshotOf(before),
      });
    });
  }

  /** Returns the new name. */
  async rename(admin: Admin, userId: number): Promise<string> {
    const [member, name] = [await this.underCase(admin, userId), `user${userId}`];
    if (member.username === name) throw new Invalid({ caseId: t('They have that name already.') });
    await this.db.transaction(async (tx) => {
      await this.accounts.writeName(tx, member, name, admin).catch((error: unknown) => {
        throw error instanceof Invalid
          ? new Invalid({ caseId: t('Another account is called {name}. Rename that one first.', { name }) })
          : error;
      });
      await this.activities.record(tx, admin, {
        action: 'rename',
        target: `user ${userId}`,
        summary: `${member.username} → ${name}`,
      });
    });
    return name;
  }

  async editProfile(admin: Admin, userId: number, input: { title: string; bio: string }): Promise<void> {
    const member = await this.underCase(admin, userId);
    await this.profiles.update(member, input, undefined, async (tx) => {
      const { title, bio } = await this.profiles.detailsOf(member, tx);
      await this.activities.record(tx, admin, {
        action: 'edit profile',
        target: `user ${userId}`,
        summary: `${title} · ${plainTextOf(bio)}`,
      });
    });
  }

  async findPseud(userId: number, id: number): Promise<Pseud> {
    const pseud = await this.db.read.findOneBy(Pseud, { id, userId });
    if (!pseud) throw new NotFound();
    return pseud;
  }

  async editPseud(
    admin: Admin,
    userId: number,
    pseudId: number,
    input: Record<'name' | 'description' | 'iconAlt' | 'iconComment', string> & { removeIcon: boolean },
  ): Promise<void> {
    const [member, { name, description, isDefault }] = [
      await this.underCase(admin, userId),
      await this.findPseud(userId, pseudId),
    ];
    await this.pseuds.save(member, { ...input, isDefault }, pseudId, (tx) =>
      this.activities.record(tx, admin, {
        action: 'edit pseud',
        target: `user ${userId}`,
        summary: `${name} · ${plainTextOf(description)}`,
      }),
    );
  }

  /** Its search entry and its blurb are made again. */
  reindexWork(admin: Admin, id: number): Promise<void> {
    return this.reindex(admin, `work ${id}`, async (tx) => {
      await this.items.find({ kind: 'work', id }, tx);
      await this.works.change(tx, id, () => {});
    });
  }

  /** With its works and bookmarks. */
  reindexTag(admin: Admin, id: number): Promise<void> {
    return this.reindex(admin, `tag ${id}`, async (tx) => {
      const tagIds = await sql`SELECT id FROM tags WHERE id = ${id} OR synonymOfId = ${id}`.ids(tx);
      for (const event of [manyTagsChanged, tagsRefiled, refilterRequested])
        await this.events.record(tx, event, { tagIds });
    });
  }

  private reindex(admin: Admin, target: string, request: (tx: Transaction) => Promise<void>): Promise<void> {
    demand(admin, 'reindex a work or tag');
    return this.db.transaction(async (tx) => {
      await request(tx);
      await this.activities.record(tx, admin, { action: 'reindex', target });
    });
  }

  private async underCase(admin: Admin, userId: number): Promise<Member> {
    demand(admin, 'rename members and edit profiles');
    if (!(await sql`SELECT 1 FROM cases WHERE id = ${admin.caseId ?? 0} AND state = 'open'`.row(this.db.read)))
      throw new Invalid({ caseId: t('Give the number of an open case.') });
    return memberToActOn(this.db.read, userId);
  }
}
