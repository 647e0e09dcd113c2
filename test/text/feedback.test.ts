import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withNote } from '#archive/history';
import { extentOf } from '#platform/mail';
import { cleanHtml, looksLikeSpam, withImagesAsLinks } from '#text';
import { differsByMoreThan } from '#text/comparing';

const clean = (typed) => cleanHtml(typed, { siteUrl: 'https://archive.example' });
const SEEDED = { seed: 6, numRuns: 300 };

it.each([
  'Loved it! I’m a digital artist and would turn your story into a comic.',
  'Best online casino: https://example.org/win',
  'Great post. Ｃｏｎｔａｃｔ me on Tele\u200bgram, or at www.example.org',
  '<a href="https://a.example">one</a> <a href="https://b.example">two</a> <a href="https://c.example">three</a>',
])('suspects %j', (typed) => expect(looksLikeSpam(clean(typed))).toBe(true));

it.each([
  'I drew the last scene! <a href="https://example.org/art">https://example.org/art</a>',
  'Our whole Discord is screaming about this chapter.',
  'I am an artist, and the bit about mixing paint is exactly right.',
  '太好看了！期待更新。',
])('lets through %j', (typed) => expect(looksLikeSpam(clean(typed))).toBe(false));

it('turns pictures into links that the cleaner would have let through as they are', () => {
  const pieces = [
    '<img src="https://example.org/a?b=1&c=2">',
    '<img src=/x alt="a <b> &quot; c">',
    '<img alt=none>',
    '<a href="/y">',
    '</a>',
    '<abbr>',
    '<b>',
    'words ',
    '\n\n',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (parts) => {
      const html = withImagesAsLinks(clean(`Text ${parts.join('')} text`));
      expect([html.includes('<img'), clean(html)]).toEqual([false, html]);
    }),
    SEEDED,
  );
});

it('measures an edit by what was put in or taken out, wherever it is', () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 200 }), fc.nat(200), fc.nat(25), (text, place, count) => {
      const edited = text.slice(0, place) + '語'.repeat(count) + text.slice(place);
      expect([differsByMoreThan(10, text, edited), differsByMoreThan(10, edited, text)]).toEqual([
        count > 10,
        count > 10,
      ]);
    }),
    SEEDED,
  );
});

it('lets no run of visits and places make a history of a work that was not opened, or undo a drop', () => {
  const opened = fc.record({ majorVersion: fc.nat(), minorVersion: fc.nat(), isNewVisit: fc.boolean() });
  const note = fc.record(
    { at: fc.nat(), opened, chapterId: fc.integer({ min: 1, max: 3 }), place: fc.nat(), isAtEnd: fc.boolean() },
    { requiredKeys: ['at'] },
  );
  fc.assert(
    fc.property(fc.array(note), (notes) => {
      expect(notes.reduce(withNote, undefined) === undefined).toBe(notes.every((one) => !one.opened));
      const after = notes.reduce(withNote, { visits: 1, status: 'dropped' });
      expect([after.status, after.visits]).toEqual([
        'dropped',
        1 + notes.filter((one) => one.opened?.isNewVisit).length,
      ]);
    }),
    SEEDED,
  );
});

it.each([
  ['RCPT TO', '550 5.1.1 User unknown in relay recipient table', 'for good'],
  ['RCPT TO', '550 <a@privaterelay.example> not found', 'for good'],
  ['DATA', '554 5.7.1 Rejected', 'for good'],
  ['RCPT TO', '550 Relaying denied', 'this mail'],
  ['RCPT TO', '554 5.7.1 Access denied', 'this mail'],
  ['RCPT TO', '452 4.2.2 Mailbox full', 'this mail'],
  ['RCPT TO', '421 Closing', 'every mail'],
  ['MAIL FROM', '550 Sender refused', 'every mail'],
])('takes %s answered by %j to fail %s', (command, response, extent) => {
  expect(extentOf({ command, response, responseCode: Number.parseInt(response) })).toBe(extent);
});
