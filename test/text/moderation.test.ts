import fc from 'fast-check';
import { expect, it } from 'vitest';
import { History, historyFrom } from '#stack/running';
import { cleanHtml, listedPhraseIn, mailboxOf, slugOf, undottedMailboxOf, withMediaAsLinks } from '#text';

const rules = { siteUrl: 'https://archive.example', classes: true, media: { frameHosts: ['player.example'] } };
const seeded = { seed: 11, numRuns: 300 };

it.each([
  [' A.Name+news@Example.com ', 'a.name@example.com', 'aname@example.com'],
  ['a.name+x+y@GoogleMail.com', 'aname@gmail.com', 'aname@gmail.com'],
  ['+only@example.com', '+only@example.com', '+only@example.com'],
])('compares the address %j as %s', (typed, mailbox, undotted) => {
  expect([mailboxOf(typed), undottedMailboxOf(typed)]).toEqual([mailbox, undotted]);
});

it('takes an address with any suffix and in any case for the same mailbox', () => {
  const same = (address, suffix) => {
    expect(mailboxOf(address.replace('@', `+${suffix}@`).toUpperCase())).toBe(mailboxOf(address));
  };
  fc.assert(fc.property(fc.emailAddress(), fc.stringMatching(/^[\w.+]{0,8}$/), same), seeded);
});

it.each([
  ['A party trick', 'art', undefined],
  ['Such ART!', 'x\r\n\r\n art ', 'art'],
  ['Ｃａｓ\u200bíno   night', 'poker, casino night', 'casino night'],
  ['请加微信聊', '微信', '微信'],
  ['<a href="https://shop.spam.example/x">here</a>', 'spam.example', 'spam.example'],
  ['Anything at all', ' ,\n', undefined],
  ['Anything at all', '.*', undefined],
])('looks in %j for the list %j', (typed, list, found) => {
  expect(listedPhraseIn(cleanHtml(typed, rules), list)).toBe(found);
});

it('leaves nothing in any cleaned text that would load from another site', () => {
  const piece = fc.constantFrom(
    ...['img', 'video', 'audio', 'source', 'track', 'iframe'].flatMap((tag) => [
      `<${tag} src="https://player.example/x" alt="a > b" poster="https://x.example/p">`,
      `<${tag}>`,
      `</${tag}>`,
    ]),
    '<a href="https://x.example">',
    '</a>',
    'words',
    '<p>',
  );
  const loadsNothing = (pieces) => {
    expect(withMediaAsLinks(cleanHtml(pieces.join(''), rules))).not.toMatch(/<(?!\/?(?:a|p|br)\b)| (?:src|poster)=/);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 12 }), loadsNothing), seeded);
});

it('makes any title into a slug that is its own slug', () => {
  expect(slugOf(' What’s a “Pseud”? Café & Co. ')).toBe('whats-a-pseud-cafe-co');
  const isStable = (title) => {
    expect([slugOf(slugOf(title)), /^[a-z\d-]{0,60}$/.test(slugOf(title))]).toEqual([slugOf(title), true]);
  };
  fc.assert(fc.property(fc.string({ unit: 'grapheme', maxLength: 90 }), isStable), seeded);
});

it('sums requests by period and class, and forgets them after a day', () => {
  const [history, minute] = [new History(), 60_000];
  for (let count = 0; count < 100; count++)
    history.count({ urlClass: 'reading', seconds: count < 94 ? 0.004 : 0.3, refusal: null, weight: 1 }, 10 * minute);
  history.count({ urlClass: 'search', seconds: 999, refusal: 'queue-full', weight: 1 }, 11 * minute);
  const { periods, classes } = historyFrom([history.tallies(3, 1, 'search', 11 * minute)]);
  expect(periods.map(({ requests, refused }) => [requests, refused])).toEqual([
    [0, 0],
    [0, 0],
    [1, 1],
  ]);
  expect(classes[0]).toEqual({ name: 'reading', requests: 100, refused: 0, median: 5, p95: 500 });
  history.count({ urlClass: 'reading', seconds: 0, refusal: null, weight: 1 }, 1450 * minute);
  expect(historyFrom([history.tallies(1, 2000, null, 1450 * minute)]).periods[0].requests).toBe(2);
});
