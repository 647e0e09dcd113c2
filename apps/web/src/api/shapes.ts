import { z } from 'zod';
import { TAG_TYPES } from '#archive/tags';
import { READING_STATUSES } from '#archive/works';
import { shape } from './named-shapes.js';

/** What the API's replies hold. A field can be added, but none may be renamed or removed. */

const id = z.int();
const time = z.iso.datetime();
const html = z.string().meta({ contentMediaType: 'text/html' });
const names = z.array(z.string());
const addresses = {
  url: z.string().describe('Its page.'),
  apiUrl: z.string().describe('Its address in this API.'),
};

export const creatorShape = shape('Creator', z.object({ username: z.string(), pseud: z.string(), url: addresses.url }));

const credited = {
  byline: z.string().describe('As a reader sees it.'),
  creators: z.array(creatorShape).describe('Empty if it is anonymous, whoever asks.'),
  anonymous: z.boolean(),
};
const collections = z
  .array(z.object({ name: z.string(), title: z.string() }))
  .describe('Its owner also gets those that have not accepted it.');
const version = z
  .int()
  .describe('Send it back with an edit, which is then refused if another has been made meanwhile.');

export const workShape = shape(
  'Work',
  z.object({
    id,
    ...addresses,
    title: z.string(),
    ...credited,
    summary: html,
    notes: html,
    endNotes: html,
    language: z.string().describe('A code, such as en.'),
    rating: z.string(),
    warnings: names,
    categories: names,
    fandoms: names,
    relationships: names,
    characters: names,
    freeforms: names.describe('The additional tags.'),
    words: z.int(),
    postedChapters: z.int(),
    expectedChapters: z.int().nullable().describe('Null if its creator has not said.'),
    complete: z.boolean(),
    publishedAt: time,
    revisedAt: time.describe('When its newest chapter was posted.'),
    series: z.array(z.object({ id, title: z.string(), part: z.int() })),
    collections,
    recipients: names.describe('Those whom it is a gift for.'),
    stats: z.object({ hits: z.int(), kudos: z.int(), comments: z.int(), bookmarks: z.int() }),
    commenting: z.enum(['enable_all', 'disable_anon', 'disable_all']),
    commentsModerated: z.boolean(),
    restricted: z.boolean().describe('Only members can read it.'),
    draft: z.boolean(),
    hidden: z.boolean().describe('An admin has hidden it from all but its creators.'),
    unrevealed: z.boolean(),
    version,
  }),
);

export const chapterEntryShape = shape(
  'ChapterEntry',
  z.object({
    id,
    ...addresses,
    workId: id,
    number: z.int().describe('From 1, among the chapters that you can see.'),
    title: z.string(),
    words: z.int(),
    publishedAt: time.nullable(),
    draft: z.boolean(),
    version,
  }),
);

export const chapterShape = shape(
  'Chapter',
  chapterEntryShape.extend({
    byline: credited.byline,
    summary: html,
    notes: html,
    endNotes: html,
    content: html.nullable().describe('The text, or null with a reason in contentWithheld.'),
    contentWithheld: z
      .enum(['token_needed', 'creator_choice'])
      .nullable()
      .describe(
        'Text needs a token with works:read. A creator who has asked not to be indexed keeps it out of other people’s replies.',
      ),
  }),
);

export const seriesShape = shape(
  'Series',
  z.object({
    id,
    ...addresses,
    title: z.string(),
    ...credited,
    summary: html,
    notes: html,
    complete: z.boolean(),
    works: z.int(),
    words: z.int(),
    bookmarks: z.int(),
    begunAt: time.nullable(),
    updatedAt: time.nullable(),
  }),
);

export const tagNameShape = shape('TagName', z.object({ id, ...addresses, name: z.string(), type: z.enum(TAG_TYPES) }));

export const tagShape = shape(
  'Tag',
  tagNameShape.extend({
    canonical: z.boolean(),
    synonymOf: tagNameShape.nullable(),
    uses: z.int(),
    feedUrl: z.string(),
  }),
);

export const tagDetailsShape = shape(
  'TagDetails',
  tagShape
    .extend({
      parents: z.array(tagNameShape),
      synonyms: z.array(tagNameShape),
      metatags: z.array(tagNameShape),
      subtags: z.array(tagNameShape),
    })
    .describe('Each list holds the 300 most used.'),
);

export const userShape = shape(
  'User',
  z.object({
    id,
    ...addresses,
    username: z.string(),
    joinedOn: z.iso.date(),
    title: z.string(),
    bio: html,
    pseuds: z
      .array(z.object({ id, name: z.string(), description: html, url: addresses.url, iconUrl: z.string().nullable() }))
      .describe('The first 1,000 by name.'),
    counts: z
      .object({ works: z.int(), series: z.int(), bookmarks: z.int(), collections: z.int(), gifts: z.int() })
      .describe('Of what you can see.'),
  }),
);

export const ownShape = shape('Me', userShape.extend({ scopes: names }));

export const collectionShape = shape(
  'Collection',
  z.object({
    ...addresses,
    name: z.string(),
    title: z.string(),
    description: html,
    parent: z.string().nullable().describe('Its name.'),
    tags: names,
    maintainers: z.array(creatorShape),
    challenge: z.enum(['exchange', 'meme']).nullable(),
    closed: z.boolean(),
    moderated: z.boolean(),
    unrevealed: z.boolean(),
    anonymous: z.boolean(),
    works: z.int(),
    bookmarks: z.int(),
    createdAt: time,
  }),
);

export const collectionDetailsShape = shape(
  'CollectionDetails',
  collectionShape.extend({ intro: html, faq: html, rules: html }),
);

export const commentShape = shape(
  'Comment',
  z.object({
    id,
    ...addresses,
    workId: id.nullable(),
    chapterId: id.nullable(),
    parentId: id.nullable().describe('The comment that it answers.'),
    author: z.string().nullable().describe('As a reader sees it.'),
    member: creatorShape.nullable().describe('Null for a guest, and for the creator of an anonymous work.'),
    content: html,
    withheld: z.enum(['deleted', 'hidden', 'muted']).nullable().describe('Why only its place is shown.'),
    createdAt: time,
    editedAt: time.nullable(),
  }),
);

const absence = z.enum(['deleted', 'unrevealed']).nullable().describe('Why the item is not given.');

export const bookmarkShape = shape(
  'Bookmark',
  z.object({
    id,
    ...addresses,
    pseudId: id,
    notes: html,
    tags: names,
    collections,
    isPrivate: z.boolean(),
    isRec: z.boolean(),
    createdAt: time,
    work: workShape.nullable(),
    series: z.object({ id, ...addresses, title: z.string(), ...credited }).nullable(),
    external: z
      .object({ url: z.string(), title: z.string(), author: z.string(), summary: html, tags: names })
      .nullable(),
    missing: absence,
  }),
);

export const readingShape = shape(
  'Reading',
  z.object({
    work: workShape.nullable(),
    missing: absence,
    visitedAt: time,
    visits: z.int(),
    toRead: z.boolean().describe('Marked for later.'),
    status: z.enum(READING_STATUSES).nullable(),
    chapterId: id.nullable().describe('Where you stopped.'),
  }),
);

export const updateShape = shape(
  'Update',
  z.object({
    at: time,
    work: workShape.nullable(),
    chapter: z.object({ id, title: z.string() }).nullable().describe('The work’s newest.'),
    entry: z
      .object({
        title: z.string(),
        author: z.string(),
        excerpt: z.string(),
        url: z.string().nullable(),
        publishedAt: time,
        feed: z.string(),
      })
      .nullable()
      .describe('From a feed on another site. All of it is plain text.'),
  }),
);
