import { Injectable } from '@nestjs/common';
import { followOf } from '#archive/subscriptions';
import type { TagRef } from '#archive/tags';
import type { Member } from '#archive/users';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

export interface TagButtons {
  favourite: { action: string; isFavourite: boolean };
  follow: object;
  block: object;
}

/** What a member can do with a canonical tag, for tags/buttons.hbs. It takes one query. */
@Injectable()
export class TagTies {
  constructor(private readonly db: Database) {}

  async buttonsFor(member: Member, tag: TagRef): Promise<TagButtons> {
    const { isFavourite, searchId, entryId } = (await sql`
      SELECT EXISTS (SELECT 1 FROM favourite_tags WHERE userId = ${member.id} AND tagId = ${tag.id}) AS isFavourite, ${followOf(member, tag.id)} AS searchId,
        (SELECT id FROM blocklist_entries WHERE userId = ${member.id} AND tagId = ${tag.id}) AS entryId
    `.row<Record<'isFavourite' | 'searchId' | 'entryId', number | null>>(this.db.read))!;
    const blocklist = paths.userPage(member, 'blocklist');
    return {
      favourite: { action: paths.favourite(tag), isFavourite: Boolean(isFavourite) },
      follow: searchId
        ? { action: paths.savedSearch(member, { id: searchId }), method: 'delete', label: t('Unfollow'), returns: true }
        : {
            action: paths.userPage(member, 'updates'),
            field: 'saved_search[tag]',
            value: tag.name,
            label: t('Follow'),
          },
      block: entryId
        ? {
            action: blocklist,
            method: 'delete',
            field: 'entry_id',
            value: entryId,
            label: t('Unblock tag'),
            returns: true,
          }
        : { action: blocklist, field: 'tag_names', value: tag.name, label: t('Block tag'), returns: true },
    };
  }
}
