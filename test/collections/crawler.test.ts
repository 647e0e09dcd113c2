import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { Zip } from '#text/zip';
import { givenChallenge, givenEntrant, givenTags, match } from '../support/collections.js';
import { given, searchPath, site, unique } from '../support/index.js';

/** Converting for a Kindle starts from the EPUB, which is read. */
const NOT_FOLLOWED = /logout|\/users\/login|\.(?:azw3|mobi)\b/;

async function textOf({ headers, bytes, html }) {
  if (headers['content-type'].includes('pdf'))
    return execFileSync('pdftotext', ['-', '-'], { input: bytes }).toString();
  if (!headers['content-type'].includes('zip')) return html;
  const zip = await Zip.open(bytes);
  return (await Promise.all(zip.names.map((name) => zip.read(name)))).join();
}

/** Follows every link that is about this test's own records, and gives each page's text by its address. */
async function crawl(visitor, starts, subjects) {
  const pages = new Map();
  // Filters and sorts combine without end, so an address is followed with only one query of each shape.
  const shapeOf = (path) => path.replace(/=[^&]*/g, '');
  const [queue, shapes] = [[...starts], new Set(starts)];
  for (const path of queue) {
    const page = await visitor.visit(path);
    expect(page.status, path).toBeLessThan(500);
    pages.set(path, `${JSON.stringify(page.headers)} ${await textOf(page)}`);
    if (!page.headers['content-type'].includes('html')) continue;
    for (const { attribs } of page.$('a[href], link[rel=alternate]')) {
      const link = attribs.href.replace(site.url, '').split('#')[0];
      const isOurs =
        link.startsWith('/') && subjects.some((subject) => new RegExp(`${subject}\\b`).test(link.split('?')[0]));
      if (!isOurs || NOT_FOLLOWED.test(link) || shapes.has(shapeOf(link))) continue;
      shapes.add(shapeOf(link));
      queue.push(link);
    }
  }
  return pages;
}

it('gives away neither the creator of an anonymous work nor anything of an unrevealed one, by any link, download or mail', async () => {
  const [fandom] = await givenTags(1);
  const exchange = await givenChallenge('exchange', { showsRequests: true }, { anonymous: true, unrevealed: true });
  const meme = await givenChallenge('meme', {}, { anonymous: true, owner: exchange.owner });
  // The giver is a pinch hitter, since the name of anyone who signs up is on their public requests.
  const [recipient, other, giver] = [
    await givenEntrant(exchange, [fandom], [fandom]),
    await givenEntrant(exchange, [fandom], [fandom]),
    await given.reader(),
  ];
  await givenEntrant(meme, [fandom], [], { visitor: recipient });
  await match(exchange);
  await exchange.owner.post(`${exchange.path}/assignments/sending`);
  const [dropped] = await site.query('SELECT id FROM assignments WHERE userId = ?', other.account.id);
  await exchange.owner.post(`${exchange.path}/assignments/${dropped.id}/pinch_hit`, { giver: giver.account.username });
  await giver.visit(`${meme.path}/requests`);
  await giver.post(giver.page.$('form[action$="/claims"]').attr('action'));
  const [[assignment], [claim]] = await Promise.all(
    ['assignments', 'claims'].map((table) => site.query(`SELECT id FROM ${table} WHERE userId = ?`, giver.account.id)),
  );

  const cited = await given.work({ creator: recipient.account, fandoms: fandom });
  await recipient.post(`${recipient.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'User',
    'subscription[subscribable_id]': giver.account.id,
  });
  const pseud = await given.pseud(giver.account, unique('Pen'));
  const shared = { creator: giver.account, chapters: 2 };
  const links = { pseudIds: [pseud.id], citedUrl: site.url + cited.path };
  const anonymous = await given.work({
    ...shared,
    fandoms: fandom,
    links: { ...links, claimIds: [claim.id], seriesTitle: unique('Series'), recipients: recipient.name },
  });
  const hiddenParts = {
    summary: unique('summary'),
    notes: unique('notes'),
    fandoms: unique('Fandom'),
    freeforms: unique('tag'),
  };
  const unrevealed = await given.work({
    ...shared,
    ...hiddenParts,
    links: { ...links, assignmentIds: [assignment.id], seriesId: anonymous.seriesId },
  });
  const reply = await given.comment(giver.account, await given.comment(recipient.account, anonymous));
  await recipient.post(`${anonymous.path}/bookmarks`, { 'bookmark[collection_names]': meme.name });
  await recipient.post(`${anonymous.seriesPath}/bookmarks`);
  await site.round('subscriptions');

  const creatorMarks = [giver.account.username, giver.account.email, pseud.name];
  const markup = new RegExp(`user-${giver.account.id}\\b|/icons/${pseud.id}/`);
  const workMarks = [
    unrevealed.title,
    ...Object.values(hiddenParts),
    ...unrevealed.chapters.map(({ content }) => content.split(': ')[1]),
  ];
  const subjects = [
    exchange.name,
    meme.name,
    fandom,
    recipient.name,
    anonymous.seriesPath,
    reply.path,
    ...[anonymous, unrevealed, cited].flatMap(({ id }) => [`/works/${id}`, `/downloads/${id}`]),
    `/downloads/series/${anonymous.seriesId}`,
  ];
  const starts = [
    '/',
    '/works',
    exchange.path,
    meme.path,
    unrevealed.path,
    unrevealed.chapters[1].path,
    searchPath(fandom),
    searchPath('anonymous'),
    `${recipient.account.path}/export.zip`,
  ];

  for (const visitor of [site.guest(), recipient]) {
    const pages = await crawl(visitor, starts, subjects);
    expect(pages.size).toBeGreaterThan(50);
    for (const format of ['html', 'epub', 'pdf'])
      expect(
        [...pages].find(([path]) => new RegExp(`/downloads/${anonymous.id}/.*\\.${format}`).test(path))[1],
      ).toContain(anonymous.title);
    for (const [path, text] of pages) {
      // They follow the giver of their own accord, as anyone might.
      const marks = /subscriptions|export\.zip/.test(path)
        ? [pseud.name, ...workMarks]
        : [...creatorMarks, ...workMarks];
      expect(
        marks.filter((mark) => text.includes(mark)),
        path,
      ).toEqual([]);
      expect(text, path).not.toMatch(markup);
    }

    // From the other end: the giver's own pages lead to neither work.
    const searches = creatorMarks
      .slice(0, 1)
      .concat(pseud.name)
      .map((name) => searchPath(name));
    for (const [path, text] of await crawl(visitor, [giver.account.path, ...searches], [giver.account.username])) {
      const marks = [
        ...workMarks,
        anonymous.title,
        anonymous.path,
        unrevealed.path,
        anonymous.seriesPath,
        fandom,
        exchange.name,
        meme.name,
      ];
      expect(
        marks.filter((mark) => new RegExp(`${mark}\\b`).test(text)),
        path,
      ).toEqual([]);
    }
  }

  const mails = [...(await site.mailTo(recipient.account)), ...(await site.mailTo(other.account))];
  expect(mails.filter(({ text }) => text.includes(anonymous.title)).length).toBe(4);
  for (const { subject, text, html } of mails)
    expect(
      [...creatorMarks, ...workMarks].filter((mark) => `${subject}${text}${html}`.includes(mark)),
      subject,
    ).toEqual([]);
});
