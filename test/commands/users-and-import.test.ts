import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { keepsake, newDataFolder } from '../support/commands.js';
import { given, searchPath, site, unique } from '../support/index.js';

const run = (args, input?) => keepsake([...args, '--data', site.folder.root], { input });

describe('users create', () => {
  it('makes a member who can log in at once, with their roles', async () => {
    const username = unique('made');
    const args = [
      'users',
      'create',
      username,
      '--email',
      `${username}@example.com`,
      '--password-stdin',
      '--role',
      'Tag-Wrangler',
    ];
    expect(await run(args, 'from the shell\r\n')).toMatchObject({ status: 0, stdout: `Created ${username}.\n` });

    await site.logInAs({ username, password: 'from the shell' });
    expect(
      await site.db.read.query('SELECT role FROM user_roles JOIN users ON id = userId WHERE username = ?', [username]),
    ).toEqual([{ role: 'tag_wrangler' }]);
    expect(await run(args, 'from the shell')).toMatchObject({ status: 1, stderr: 'username: That name is taken.\n' });
  });
});

describe('import', () => {
  const scratch = newDataFolder();
  afterAll(scratch.remove);

  function file(name, content) {
    writeFileSync(join(scratch.path, name), content);
    return join(scratch.path, name);
  }

  it('posts a novel with its chapters in order, which a guest then finds and reads', async () => {
    const [{ username }, title, fandom] = [await given.user(), unique('Novel '), unique('Fandom ')];
    const chapters = Array.from(
      { length: 25 },
      (_, index) => `<h2>Chapter ${index + 1}</h2>\n<p>Text of\n   part${index + 1}.</p>`,
    );
    const novel = file(
      'novel.HTML',
      `<html lang="de-AT"><title>${title}</title><p>For my aunt.</p>${chapters.join('')}`,
    );

    const { status, stdout } = await run([
      'import',
      novel,
      '--user',
      username,
      '--fandom',
      fandom,
      '--rating',
      'general audiences',
      '--post',
      '--json',
    ]);
    const [work] = JSON.parse(stdout);
    expect(status).toBe(0);
    expect(work).toMatchObject({ title, chapters: 25, words: 75, url: `${site.url}/works/${work.id}` });

    await site.settle();
    const guest = site.guest();
    expect((await guest.visit(`/tags/${encodeURIComponent(fandom)}/works`)).listed).toEqual([work.id]);
    await guest.visit(searchPath(title));
    await guest.click(title);
    const whole = await guest.click('Entire Work');
    expect(whole.textsOf('div.chapter div.userstuff p')).toEqual(
      chapters.map((_, index) => `Text of part${index + 1}.`),
    );
    expect(whole.textsOf('dd.language, dd.chapters, div.notes p, #chapter-25 h3.title')).toEqual([
      'Deutsch',
      '25/25',
      'For my aunt.',
      'Chapter 25',
    ]);
  });

  it('leaves drafts, divides an overlong chapter, and reports each bad file without stopping', async () => {
    const user = await given.user();
    const files = [
      join(scratch.path, 'missing.html'),
      file('empty.html', '<html><body> </body></html>'),
      file('story.docx', 'PK\u0003\u0004'),
      file('latin.html', Buffer.from('<p>Caf\u00e9 au lait</p>', 'latin1')),
      file('deep.html', '<div>'.repeat(5000)),
      file('Long Story.htm', `<p>${'word '.repeat(200)}</p>`.repeat(700) + '<img src="images/map.png">'),
    ];
    const { status, stdout } = await run(['import', ...files, '--user', user.username, '--json']);
    const results = JSON.parse(stdout);

    expect(status).toBe(1);
    expect(results.slice(0, -1).map((result) => result.error)).toEqual(
      ['no such file', 'no text', 'damaged', 'UTF-8', 'nested more than 256'].map((cause) =>
        expect.stringContaining(cause),
      ),
    );
    expect(results.at(-1)).toMatchObject({
      title: 'Long Story',
      chapters: 2,
      words: 140_000,
      notices: [expect.stringContaining('1 image has no web address')],
    });
    const drafts = await (await site.logInAs(user)).visit(`/users/${user.username}/works/drafts`);
    expect([drafts.listed, drafts.textsOf('h5.fandoms a, .rating')]).toEqual([
      [results.at(-1).id],
      ['No Fandom', 'Not Rated'],
    ]);
  });

  it('names an unknown member', async () => {
    const { status, stderr } = await run(['import', file('any.html', '<p>Some words.</p>'), '--user', 'nobody_here']);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^There is no member named nobody_here\b.*\n$/)]);
  });
});
