import { randomUUID } from 'node:crypto';
import { Dice } from '../../dist/apps/cli/dice.js';
import { Prose, phrase } from '../../dist/apps/cli/seed/prose.js';
import { GUEST } from './archive.js';

const SHARES = { chapter: 70, listing: 20, search: 4, other: 5, write: 1 };
const WRITES = { kudos: 60, comment: 20, bookmark: 15, chapter: 5 };

/** A day's requests. Half of the readers are guests, and all who write are members. */
export class Mix {
  dice = Dice.named(`mix ${Date.now()}`);
  prose = new Prose();

  constructor({ works, tags, members }) {
    this.members = members;
    [this.anyWork, this.anyTag] = [byZipf(works, this.dice), byZipf(tags, this.dice)];
    // The stock of paragraphs is made on first use, which should not be during a run.
    this.prose.text(this.dice, 1, 'en');
  }

  next = (kind = this.dice.weighted(SHARES)) => {
    const reader = kind === 'write' || this.dice.chance(0.5) ? this.dice.pick(this.members) : GUEST;
    return { kind, cookie: reader.cookie, ...this[kind](reader) };
  };

  chapter(reader) {
    const { id, isOneShot, chapterIds } = this.workFor(reader);
    const chapterId = this.dice.pick(chapterIds.split(','));
    // A one-shot may have gained a chapter since the survey, and its own address would then redirect.
    const isWhole = isOneShot && !this.members.some(({ workId }) => workId === id);
    return {
      path: isWhole ? `/works/${id}` : `/works/${id}/chapters/${chapterId}`,
      text: `data-chapter="${chapterId}"`,
    };
  }

  listing() {
    const { path, works } = this.anyTag();
    return {
      path: works > 200 && this.dice.chance(0.2) ? `${path}?page=${2 + this.dice.below(4)}` : path,
      text: 'id="work-filters"',
    };
  }

  search() {
    if (this.dice.chance(0.5)) return this.newFilterIn(this.anyTag());
    return { path: `/works/search?work_search[query]=${encodeURIComponent(phrase(this.dice, 2))}`, text: ' Found' };
  }

  /** The upper limit leaves no work out, and is new each time, so that no cache has the answer. */
  newFilterIn({ path }) {
    const filter = `work_search[complete]=T&work_search[sort_column]=hits&work_search[words_to]=${1e9 + this.dice.below(1e9)}`;
    return { path: `${path}?${filter}`, text: 'id="work-filters"' };
  }

  other(reader) {
    const { id, username } = this.workFor(reader);
    const user = `/users/${username}`;
    return {
      path: this.dice.pick([
        '/',
        '/works',
        user,
        `${user}/works`,
        `${user}/profile`,
        `/works/${id}/navigate`,
        `/works/${id}/comments`,
      ]),
      text: '</html>',
    };
  }

  write(member) {
    const [kind, { id }] = [this.dice.weighted(WRITES), this.workFor(member)];
    if (kind === 'kudos')
      return formOf(member, '/kudos', { 'kudo[commentable_id]': id, 'kudo[commentable_type]': 'Work' });
    if (kind === 'comment')
      return formOf(member, `/works/${id}/comments`, { 'comment[comment_content]': phrase(this.dice, 40) });
    if (kind === 'bookmark')
      return formOf(member, `/works/${id}/bookmarks`, { 'bookmark[tag_string]': 'To read again' });
    return formOf(member, `/works/${member.workId}/chapters`, { 'chapter[content]': this.text(), post_button: '1' });
  }

  text() {
    return this.prose.text(this.dice, 3000, 'en').html;
  }

  workFor(reader) {
    const work = this.anyWork();
    return (reader === GUEST && work.restricted) || work.username === reader.username ? this.workFor(reader) : work;
  }
}

export function formOf({ cookie, token }, path, fields) {
  const body = new URLSearchParams({ ...fields, authenticity_token: token, submission_key: randomUUID() }).toString();
  return { path, cookie, body, status: 302 };
}

/** Draws the item of rank n with a weight of 1/n. */
function byZipf(items, dice) {
  let sum = 0;
  const sums = Float64Array.from(items, (_, index) => (sum += 1 / (index + 1)));
  return () => {
    const drawn = dice.fraction() * sum;
    let [low, high] = [0, items.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sums[middle] < drawn) low = middle + 1;
      else high = middle;
    }
    return items[low];
  };
}
