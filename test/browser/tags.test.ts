import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { given, site, unique } from '../support/index.js';
import { linksOf, logInToWrangle, tagPath } from '../support/wrangling.js';

const newPage = useBrowser();

async function logIn(page, { username, password }) {
  await page.goto('/users/login');
  await page.getByLabel('Username or email').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
  await page.waitForURL(`/users/${username}`);
}

it('filters on a phone with no JavaScript', async () => {
  const trope = await (await logInToWrangle()).tag('freeform');
  const plain = await given.work();
  const tagged = await given.work({ fandoms: plain.fandoms, freeforms: trope });
  await site.settle();
  const { page, problems } = await newPage({ javaScriptEnabled: false, viewport: { width: 360, height: 640 } });
  const titles = () => page.locator('.blurb h4 a:first-child').allTextContents();
  await page.goto(tagPath(plain.fandoms, '/works'));
  expect(await page.locator('#work-filters').isVisible()).toBe(false);

  await page.getByRole('link', { name: 'Sort and filter' }).click();
  await page.locator('summary', { hasText: 'Additional Tags' }).click();
  await page.getByLabel(`Exclude ${trope}`).check();
  await page.getByRole('button', { name: 'Show works' }).click();
  await page.waitForURL(/tag_id/);
  expect([await titles(), await page.locator('#work-filters').isVisible()]).toEqual([[plain.title], false]);
  await page.getByRole('link', { name: `Remove: Not ${trope}` }).click();
  await page.waitForURL(/\/tags\//);
  expect([await titles(), problems]).toEqual([[tagged.title, plain.title], []]);
});

it('completes tags by keyboard and by mouse, and accepts free text', async () => {
  const [wrangler, stem] = [await logInToWrangle(), unique()];
  const fandom = await wrangler.tag('fandom', { name: `${stem} Saga` });
  await wrangler.tag('character', { name: `${stem} Outsider` });
  const local = await wrangler.tag('character', { name: `${stem} Local`, fandom_string: fandom });
  await site.settle();
  const { page, problems } = await newPage();
  await logIn(page, wrangler.account);
  await page.goto('/works/new');
  const [fandoms, characters] = ['Fandoms', 'Characters'].map((name) => page.getByRole('combobox', { name }));

  await fandoms.fill(`My Own, ${stem.toUpperCase()} sa`);
  await page.getByRole('option', { name: fandom }).waitFor();
  await page.keyboard.press('ArrowDown');
  expect(await page.locator(`#${await fandoms.getAttribute('aria-activedescendant')}`).textContent()).toBe(fandom);
  await page.keyboard.press('Enter');
  expect([await fandoms.inputValue(), await fandoms.getAttribute('aria-expanded')]).toEqual([
    `My Own, ${fandom}, `,
    'false',
  ]);

  await characters.fill(stem);
  await page.getByRole('option', { name: local }).waitFor();
  for (const key of ['ArrowUp', 'Tab']) await page.keyboard.press(key);
  expect(await characters.inputValue()).toBe(`${local}, `);

  await characters.fill(stem);
  await page.getByRole('option', { name: local }).waitFor();
  expect(await page.getByRole('listbox').getByRole('option').allTextContents()).toEqual([local]);
  await page.keyboard.press('Escape');
  expect([await page.getByRole('listbox').count(), await characters.inputValue()]).toEqual([0, stem]);
  await page.keyboard.press('ArrowDown');
  await page.getByRole('option', { name: local }).click();
  expect([await characters.inputValue(), problems]).toEqual([`${local}, `, []]);
});

it('works through the queue by keyboard alone', async () => {
  const wrangler = await logInToWrangle();
  const [fandom, canonical] = [await wrangler.tag('fandom'), await wrangler.tag('character')];
  await wrangler.post('/tag_wranglers', { 'assignment[fandoms]': fandom });
  const names = Array.from({ length: 6 }, (_, place) => unique(`t${place}`));
  await given.work({ fandoms: fandom, characters: names.join() });
  await site.settle();
  const { page, problems } = await newPage();
  await logIn(page, wrangler.account);
  await page.goto('/tag_wranglings/queue');
  await page.getByText('Tick all').waitFor();

  async function press(keys, ...remaining) {
    for (const key of keys) await page.keyboard.press(key);
    await expect
      .poll(() =>
        page
          .locator('.tag-row label bdi')
          .allTextContents()
          .catch(() => null),
      )
      .toEqual(remaining.map((place) => names[place]));
    await page.locator('.tag-row.current input:focus').waitFor();
  }

  await press(['j', 's', 'q', 'Escape', 'j', 'c'], 0, 2, 3, 4, 5);
  await press(['u'], 0, 1, 2, 3, 4, 5);
  await press(['c'], 0, 2, 3, 4, 5);
  await press(['1'], 0, 3, 4, 5);
  await press(['z'], 0, 4, 5);
  await press(['x', 'j', 'x', 's', ...canonical.split(''), 'Enter'], 0);
  expect([await linksOf(names[1]), await linksOf(names[2])]).toEqual([
    { canonical: true },
    { canonical: false, parent: [fandom] },
  ]);
  expect([(await linksOf(canonical)).synonym, problems]).toEqual([names.slice(4), []]);
});
