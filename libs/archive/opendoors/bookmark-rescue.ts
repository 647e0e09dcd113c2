import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AlreadyBookmarked, Bookmarks } from '#archive/bookmarks';
import { Collecting } from '#archive/collections';
import { namesIn } from '#archive/tags';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { validate, webAddress } from '#platform/rules';
import { exportedList, exportedSwitch, exportedText, type RescueOutcome, outcomesOf } from './batch.js';

const item = z.object(
  {
    url: exportedText.pipe(webAddress),
    title: exportedText,
    author: exportedText,
    summary: exportedText,
    language_code: exportedText,
    rating_string: exportedText,
    category_string: exportedList,
    fandom_string: exportedList,
    relationship_string: exportedList,
    character_string: exportedList,
    bookmarker_notes: exportedText,
    tag_string: exportedList,
    collection_names: exportedList,
    private: exportedSwitch(false),
    rec: exportedSwitch(false),
  },
  { error: () => t('Give each item as an object.') },
);

/** The links that a closing archive kept to works elsewhere become its archivist's bookmarks. */
@Injectable()
export class BookmarkRescue {
  constructor(
    private readonly bookmarks: Bookmarks,
    private readonly collecting: Collecting,
  ) {}

  importAll(archivist: Member, items: unknown[]): Promise<RescueOutcome[]> {
    return outcomesOf(items, async (given) => {
      const link = validate(item, given);
      const earlier = await this.bookmarks.idOfAddress(archivist, link.url);
      if (earlier)
        return {
          status: 'already_imported',
          id: earlier,
          messages: [t('The archivist has a bookmark of that address already.')],
        };

      const input = {
        url: link.url.href,
        title: link.title,
        author: link.author,
        summary: link.summary,
        language: link.language_code,
        rating: link.rating_string,
        categories: namesIn(link.category_string),
        fandoms: link.fandom_string,
        relationships: link.relationship_string,
        characters: link.character_string,
        notes: link.bookmarker_notes,
        tags: link.tag_string,
        isPrivate: link.private,
        isRec: link.rec,
      };
      const id = await this.bookmarks
        .createExternal(archivist, input, (tx, bookmarkId) =>
          this.collecting.chooseForBookmark(tx, archivist, bookmarkId, link.collection_names),
        )
        .catch((error: unknown) => (error instanceof AlreadyBookmarked ? error.bookmarkId : Promise.reject(error)));
      return { status: 'created', id, messages: [t('It has been bookmarked.')] };
    });
  }

  findAll(archivist: Member, items: unknown[]): Promise<RescueOutcome[]> {
    return outcomesOf(items, async (given) => {
      const id = await this.bookmarks.idOfAddress(archivist, validate(item.pick({ url: true }), given).url);
      return {
        id,
        status: id ? 'found' : 'not_found',
        messages: [id ? t('It has been bookmarked.') : t('The archivist has no bookmark of that address.')],
      };
    });
  }
}
