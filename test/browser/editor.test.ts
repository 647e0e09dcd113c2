import { expect, it } from 'vitest';
import { Skins } from '#archive/skins';
import { useBrowser } from '../support/browser.js';
import { given, site } from '../support/index.js';
import { storedWork } from '../support/stored.js';

const newPage = useBrowser();

const FROM_DOCS = `<b style="font-weight:normal" id="docs-internal-guid-1"><p dir="ltr"><span style="font-style:italic">Never</span><span>, she said.</span></p>
<br><p dir="ltr"><hr></p><br><p dir="ltr"><span style="font-weight:700">Dawn</span><span> came.</span></p></b>`;

async function editing(work) {
  const { page, problems } = await newPage();
  await page.request.post('/users/login', {
    form: { 'user[login]': work.creator.username, 'user[password]': work.creator.password },
  });
  await page.goto(`${work.path}/edit`);
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const save = async () => {
    await press('Save changes');
    await page.getByText('Your changes are saved').waitFor();
    return (await storedWork(work.id)).chapters[0].content;
  };
  return { page, problems, press, save, text: () => page.getByRole('textbox', { name: 'Work text' }) };
}

it.each(['Rich text', 'HTML'])(
  'keeps italics, bold and scene breaks that are pasted into the view %s, and counts the words',
  async (view) => {
    const { page, problems, press, save, text } = await editing(await given.work());
    await press(view);
    await text().click();
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Delete');
    await text().evaluate((target, html) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/html', html);
      clipboardData.setData('text/plain', 'Never, she said.\n\nDawn came.');
      target.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, FROM_DOCS);
    await page.getByText('Words: 5').waitFor();
    expect(await save()).toBe('<p><em>Never</em>, she said.</p>\n<hr>\n<p><strong>Dawn</strong> came.</p>');
    expect(problems).toEqual([]);
  },
);

it('drops no markup on the way through the rich view, and writes what its buttons say', async () => {
  const content = `<p align="right" class="note" lang="fr">Un <i>mot</i><br>\n<a name="here"></a><span class="text">a</span><span class="text">b</span> <big><big>c</big></big> <ruby>漢<rt>kan</rt></ruby></p>
<blockquote cite="https://example.org/"><h4 title="t">Head</h4><p>&nbsp;</p><ol start="3"><li>One<ul><li><p>Two</p></li></ul></li></ol></blockquote>
<table border="1"><tbody><tr><td>Cell</td></tr></tbody></table><details><summary>More</summary><p>Hidden</p></details><pre>  two  spaces</pre><hr width="50%"><p>The end</p>`;
  const work = await given.work({ content });
  const before = (await storedWork(work.id)).chapters[0].content;
  const { page, problems, press, save, text } = await editing(work);
  const typed = await text().inputValue();
  await press('Rich text');
  await press('HTML');
  expect(await text().inputValue()).toBe(typed);

  await press('Rich text');
  await text().getByText('The end').click();
  await page.keyboard.press('End');
  await press('Scene break');
  await press('Centre');
  await press('Italic');
  await page.keyboard.type('Or <not>');
  const squeezed = (html) => html.replace(/>\n+</g, '><');
  expect(squeezed(await save())).toBe(`${squeezed(before)}<hr><p align="center"><em>Or &lt;not&gt;</em></p>`);
  expect(problems).toEqual([]);
});

it('undoes across a change of view, edits a link as a whole, carries italics on, and keeps an indent', async () => {
  const { page, press, save, text } = await editing(
    await given.work({ content: 'A <a href="https://example.org/old">linked word</a> here.' }),
  );
  await press('Rich text');
  await text().fill('x');
  for (const name of ['HTML', 'Rich text', 'Undo']) await press(name);
  await text().getByText('linked word').click();
  page.once('dialog', (dialog) => dialog.accept('example.org/new'));
  await press('Link');
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Enter');
  await press('Italic');
  await page.keyboard.type('one\n   two');
  expect((await save()).split('\n')).toEqual([
    '<p>A <a href="https://example.org/new" rel="nofollow">linked word</a> here.</p>',
    '<p><em>one</em></p>',
    '<p><em>&nbsp;&nbsp;&nbsp;two</em></p>',
  ]);
});

it('offers back what a crashed tab held, until it has been saved', async () => {
  const work = await given.work();
  const { page: crashing, press, text } = await editing(work);
  await crashing.getByLabel('Title', { exact: true }).fill('A better title');
  await press('Rich text');
  await text().fill('Words that were never sent.');
  await crashing.getByText('A copy is kept in this browser').waitFor();
  await crashing.getByText('Words: 5').waitFor();
  await crashing.goto('chrome://crash').catch(() => {});

  const page = await crashing.context().newPage();
  await page.goto(`${work.path}/edit`);
  await page.getByLabel('Summary').fill('Typed before restoring.');
  await page.getByRole('button', { name: 'Restore it' }).click();
  await page.getByRole('button', { name: 'Restore it' }).click();
  expect(await page.getByLabel('Summary').inputValue()).toBe('Typed before restoring.');
  await page.getByRole('button', { name: 'Restore it' }).click();
  await page.getByRole('button', { name: 'Discard it' }).click();
  await page.getByRole('button', { name: 'Save changes' }).click();
  await page.getByText('Your changes are saved').waitFor();
  expect(await storedWork(work.id)).toMatchObject({
    title: 'A better title',
    chapters: [{ content: '<p>Words that were never sent.</p>' }],
  });
  await expect
    .poll(() => page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith('unsaved'))))
    .toEqual([]);
});

it('applies a work skin, which can paint nothing outside the work, on a page that loads no editor', async () => {
  const creator = await given.user();
  const source =
    'p { color: rgb(1, 2, 3); position: absolute; top: -900px; left: -900px; width: 999em; height: 999em; z-index: 999 } .userstuff { position: static }\n.preface { position: absolute; top: -500px; left: -500px; width: 999em; height: 999em }';
  const work = await given.work({
    creator,
    links: { skinId: await site.app.get(Skins).create(creator, 'work', { title: 'Cover', source }) },
  });
  const { page, problems } = await newPage();
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto(work.path);
  expect(await page.locator('#chapters p').evaluate((node) => getComputedStyle(node).color)).toBe('rgb(1, 2, 3)');
  for (const name of ['Log in', 'Terms', 'Hide Creator’s Style'])
    await page.getByRole('link', { name, exact: true }).click({ trial: true, timeout: 10_000 });
  expect([problems, asked.filter((url) => url.includes('editor'))]).toEqual([[], []]);
});
