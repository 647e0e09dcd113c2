import { beforeEach, describe, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { linksOf, logInToWrangle, tagPath, tagRow } from '../support/wrangling.js';

const QUEUE = '/tag_wranglings/queue';
let wrangler, fandom;

beforeEach(async () => {
  wrangler = await logInToWrangle();
  fandom = await wrangler.tag('fandom');
  await wrangler.visit('/tag_wranglers');
  await wrangler.submit('Assign', { 'assignment[fandoms]': fandom });
});

const rowsOf = (page) => page.textsOf('.tag-row label');
const rowsAt = async (path, visitor = wrangler) => rowsOf(await visitor.visit(path));
const idsOf = (names) => Promise.all(names.map(async (name) => (await tagRow(name)).id));

/** New tags in the wrangler's fandom, oldest first, with the queue open. */
async function waiting(count, type = 'freeforms') {
  const names = Array.from({ length: count }, () => unique('tag'));
  for (const name of names) await given.work({ fandoms: fandom, [type]: name });
  await site.settle();
  await wrangler.visit(QUEUE);
  return names;
}

describe('the queue', () => {
  it('holds the tags of one’s own fandoms, oldest first, but none that only concealed works use', async () => {
    const [secret, drafted] = [unique('secret'), unique('drafted')];
    const unrevealed = await given.work({ fandoms: fandom, freeforms: secret, draft: true });
    await given.states(unrevealed, { unrevealed: true, draft: false });
    await given.work({ fandoms: fandom, freeforms: drafted, draft: true });
    await given.work({ freeforms: unique('elsewhere') });
    const names = await waiting(2);
    for (const path of [QUEUE, tagPath(fandom, '/wrangle')]) expect(await rowsAt(path)).toEqual(names);
    expect((await wrangler.visit(`/tags/search?tag_search[name]=${secret}`)).textOf('h3.heading')).toBe('0 Found');

    await given.states(unrevealed, { unrevealed: false });
    await site.settle();
    expect(await rowsAt(QUEUE)).toEqual([secret, ...names]);
  });

  it('keeps a tag that became canonical by use, until it is confirmed', async () => {
    const name = unique();
    for (let count = 0; count < 3; count++) await given.work({ fandoms: fandom, characters: name });
    await site.settle();
    expect((await wrangler.visit(QUEUE)).textOf('.tag-row')).toContain('Canonical by use');
    expect(rowsOf(await wrangler.submit('Keep canonical'))).toEqual([]);
  });

  it('snoozes a tag for one wrangler, until its time is up or it is woken', async () => {
    const [first, second, third] = await waiting(3);
    const colleague = await logInToWrangle();
    await wrangler.post('/tag_wranglers', {
      'assignment[wrangler]': colleague.account.username,
      'assignment[fandoms]': fandom,
    });
    await wrangler.visit(QUEUE);
    const page = await wrangler.submit('Snooze these', { 'tags[]': await idsOf([first, second]), days: '30' });
    expect([page.textOf('.flash'), rowsOf(page)]).toEqual(['Snoozed for 30 days.', [third]]);
    expect(await rowsAt(QUEUE, colleague)).toEqual([first, second, third]);

    await site.db.read.query('UPDATE wrangling_snoozes SET wakesAt = NOW() WHERE tagId = ?', await idsOf([first]));
    expect(await rowsAt(`${QUEUE}?view=snoozed`)).toEqual([second]);
    await wrangler.submit('Wake');
    expect(await rowsAt(QUEUE)).toEqual([first, second, third]);
  });

  it('suggests near-duplicates and the fandoms that a tag is used with, each one press away', async () => {
    const stem = unique();
    const canonical = await wrangler.tag('freeform', { name: `Enemies to Lovers ${stem}` });
    await wrangler.tag('character', { name: `Enemies to Lover ${stem}` });
    const { freeforms } = await given.work({ fandoms: fandom, freeforms: `${stem} enemys-to-lovers` });
    await site.settle();
    expect((await wrangler.visit(QUEUE)).textsOf('.suggestion')).toEqual([
      `Add to ${fandom} (1)`,
      'Add to No Fandom',
      `Synonym of ${canonical}`,
    ]);

    const page = await wrangler.submit(`Synonym of ${canonical}`);
    expect([rowsOf(page), page.textOf('#last-change p')]).toEqual([
      [],
      `Your last change: Made “${freeforms}” a synonym of “${canonical}”.`,
    ]);
    expect(rowsOf(await wrangler.submit('Undo'))).toEqual([freeforms]);
    await wrangler.submit(`Add to ${fandom} (1)`);
    expect(await linksOf(freeforms)).toEqual({ canonical: false, parent: [fandom] });
  });
});

describe('acting on many', () => {
  it('makes them canonical in a fandom, skips a name that is not canonical, and undoes it as one', async () => {
    const names = await waiting(3);
    const page = await wrangler.submit('Make canonical', {
      'tags[]': await idsOf(names.slice(0, 2)),
      parents: `${fandom}, No Such Fandom`,
    });
    expect([page.textOf('.flash'), rowsOf(page)]).toEqual([
      'Done. Skipped, for not being canonical: No Such Fandom',
      [names[2]],
    ]);
    expect(await rowsAt(tagPath(fandom, '/wrangle?show=freeforms&status=canonical'))).toEqual(names.slice(0, 2).sort());
    await wrangler.submit('Undo');
    expect(await rowsAt(QUEUE)).toEqual(names);
  });

  it('sorts a fandom’s children by state, and removes them from it', async () => {
    const names = await waiting(3, 'characters');
    const [ids, canonical] = [await idsOf(names), unique()];
    await wrangler.submit('Add to these', { 'tags[]': ids, parents: fandom });
    await wrangler.post('/tag_wranglings', { 'tags[]': ids[0], synonym_of: canonical, new_name: canonical });
    await wrangler.post('/tag_wranglings', { 'tags[]': ids[1], do: 'unwrangleable' });
    const bins = {
      unwrangled: [],
      canonical: [canonical],
      synonymous: [names[0]],
      unwrangleable: [names[1]],
      unfilterable: [names[2]],
    };
    for (const [state, rows] of Object.entries(bins))
      expect(await rowsAt(tagPath(fandom, `/wrangle?status=${state}`)), state).toEqual(rows);

    await wrangler.submit('Remove from these', { 'tags[]': ids[2], parents: fandom });
    expect(await rowsAt(tagPath(fandom, '/wrangle'))).toEqual([names[2]]);
  });

  it('changes nothing if one is refused, and comes back with all that was chosen', async () => {
    const names = [...(await waiting(1)), ...(await waiting(1, 'characters'))];
    expect(
      (await wrangler.submit('Merge', { 'tags[]': await idsOf(names), synonym_of: `New ${fandom}` })).text,
    ).toContain('Merge again to make it');
    const page = await wrangler.submit('Merge');
    expect([page.status, page.valueOf('synonym_of'), page.$('.tag-row [checked]').length]).toEqual([
      422,
      `New ${fandom}`,
      2,
    ]);
    expect(page.textOf('#error')).toContain('different types');
    expect([await tagRow(`New ${fandom}`), await rowsAt(QUEUE)]).toEqual([undefined, names]);
  });
});

it('keeps a tag in its type’s mass bin until it has a parent', async () => {
  const [name] = await waiting(1, 'relationships');
  await site.db.read.query("UPDATE tag_queue SET createdAt = '2001-01-01' WHERE tagId = ?", await idsOf([name]));
  expect((await rowsAt('/tag_wranglings?show=relationships'))[0]).toBe(name);
  expect(await rowsAt('/tag_wranglings?show=characters')).not.toContain(name);
  await wrangler.edit(name, { fandom_string: fandom });
  expect(await rowsAt('/tag_wranglings?show=relationships')).not.toContain(name);
});

it('keeps an unsorted tag in its own bin until a work gives it a type', async () => {
  const name = await wrangler.tag('unsorted', { canonical: '0' });
  expect(await rowsAt('/tag_wranglings?show=unsorted')).toContain(name);
  const work = await given.work({ characters: name });
  expect((await wrangler.visit(work.path)).textsOf('dd.character a')).toEqual([name]);
  expect(await rowsAt('/tag_wranglings?show=unsorted')).not.toContain(name);
});

it('lists assignments by prefix, medium, wrangler and the lack of one', async () => {
  const medium = await (await logInToWrangle('admin')).tag('media');
  const spare = await wrangler.tag('fandom', { name: `The ${fandom} II`, media_string: medium });
  const listed = async (query) => (await wrangler.visit(`/tag_wranglers?${query}`)).textsOf('.entries a');
  expect(await listed(`prefix=${fandom}`)).toEqual([fandom, spare]);
  expect(await listed(`medium=${medium}`)).toEqual([spare]);
  expect(await listed(`wrangler=${wrangler.account.username}`)).toEqual([fandom]);
  expect(await listed(`prefix=${fandom}&unassigned=1`)).toEqual([spare]);
  await wrangler.submit('Assign me');
  await listed(`prefix=${fandom}&medium=Uncategorized+Fandoms`);
  await wrangler.submit(`Take ${wrangler.account.username} off`);
  expect(await listed(`wrangler=${wrangler.account.username}`)).toEqual([spare]);

  const member = await given.user();
  expect(
    (await wrangler.post('/tag_wranglers', { 'assignment[wrangler]': member.username, 'assignment[fandoms]': fandom }))
      .text,
  ).toContain('not a wrangler');
});

it('mails a comment to the wranglers of the tag’s fandoms, threads replies, and shows members nothing', async () => {
  const [colleague, tag] = [await logInToWrangle(), await wrangler.tag('character', { fandom_string: fandom })];
  await colleague.visit(tagPath(tag, '/comments'));
  await colleague.submit('Comment', { 'comment[comment_content]': 'Is this <em>her</em>?<script>x</script>' });
  await site.settle();
  const [mail] = await site.mailTo(wrangler.account);
  expect([mail.subject, mail.link]).toEqual([expect.stringContaining(tag), tagPath(tag, '/comments')]);

  await wrangler.visit(mail.link);
  await wrangler.click('Reply');
  const page = await wrangler.submit('Comment', { 'comment[comment_content]': 'It is.' });
  expect([page.textsOf('.comment blockquote'), page.textsOf('.thread .thread blockquote')]).toEqual([
    ['Is this her?', 'It is.'],
    ['It is.'],
  ]);
  await site.settle();
  expect(await site.mailTo(colleague.account)).toHaveLength(1);
  expect((await (await site.logInAs(await given.user())).visit(mail.link)).html).not.toContain('It is.');
});

it('exports what a wrangler touched, as text that a spreadsheet will not run', async () => {
  const name = await wrangler.tag('freeform', { name: `+SUM("${unique()}")` });
  const path = `/tag_wranglers/${wrangler.account.username}/report_csv`;
  const report = await (await logInToWrangle('admin')).visit(path);
  expect(report.headers['content-type']).toContain('text/csv');
  expect(report.html.split('\r\n').map((line) => line.split(',')[0])).toEqual([
    'Name',
    `"'${name.replaceAll('"', '""')}"`,
    fandom,
    '',
  ]);
  expect((await wrangler.visit(path)).path).toBe(`/admin/login?return_to=${encodeURIComponent(path)}`);
});

it('asks again before it overrules a decision made since the list was shown', async () => {
  const [name] = await waiting(1);
  await (await logInToWrangle()).edit(name, { syn_string: unique() });
  expect((await wrangler.submit('Canonical')).text).toMatch(/has been wrangled since.*Synonym of/);
  await wrangler.submit('Make canonical');
  expect((await tagRow(name)).canonical).toBe(true);
});

it('gives away no tag of a draft to a wrangler who tries its number', async () => {
  const { freeforms } = await given.work({ freeforms: unique(), draft: true });
  for (const fields of [{ do: 'retype', type: 'character' }, { do: 'canonical' }]) {
    const page = await wrangler.post('/tag_wranglings', { 'tags[]': await idsOf([freeforms]), ...fields });
    expect([page.status, page.html.includes(freeforms)]).toEqual([422, false]);
  }
});

it('keeps in a fandom’s bin a relationship that has a character but no fandom', async () => {
  const [name] = await waiting(1, 'relationships');
  await wrangler.edit(name, { character_string: await wrangler.tag('character') });
  expect(await rowsAt(tagPath(fandom, '/wrangle'))).toEqual([name]);
});

it('suggests no canonical that only shares some of a name', async () => {
  const [ann, bea, cy] = ['Annabel', 'Beatrix', 'Cyprian'].map((name) => `${name} ${fandom}`);
  const right = await wrangler.tag('relationship', { name: `${ann}/${bea}` });
  for (const name of [`${ann}/${cy}`, `${ann} & ${bea}`]) await wrangler.tag('relationship', { name });
  await wrangler.tag('freeform', { name: `Light Angst ${fandom}` });
  await given.work({ fandoms: fandom, relationships: `Beatrix/${ann}`, freeforms: `Angst ${fandom}` });
  await site.settle();
  expect((await wrangler.visit(QUEUE)).textsOf('.merges')).toEqual([`Synonym of ${right}`]);
});

it('undoes a snooze, then one change after another, and says when nothing was ticked or suited', async () => {
  const names = await waiting(3);
  const ids = await idsOf(names);
  expect((await wrangler.submit('Make canonical')).textOf('.flash.error')).toBe('Tick at least one tag.');
  for (const id of ids.slice(0, 2)) await wrangler.submit('Make canonical', { 'tags[]': id });
  await wrangler.submit('Snooze');
  for (const first of [2, 1, 0]) expect(rowsOf(await wrangler.submit('Undo'))).toEqual(names.slice(first));

  const mixed = await wrangler.submit('Add to these', {
    'tags[]': [ids[0], ...(await idsOf([fandom]))],
    parents: 'No Fandom',
  });
  expect(mixed.textOf('.flash')).toBe(`Done. These cannot belong to a tag of that type: ${fandom}`);
});
