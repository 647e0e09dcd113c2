import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { given, site, unique } from '../support/index.js';

const newPage = useBrowser();

it.each([
  ['on', true],
  ['off', false],
])('takes a newcomer from signing up to being read, with JavaScript %s', async (_setting, javaScriptEnabled) => {
  const { page, problems } = await newPage({ javaScriptEnabled });
  const [username, title] = [unique('writer'), unique('Harbour ')];
  const fill = (label, value) => page.getByLabel(label, { exact: true }).fill(value);
  const press = (name) => page.getByRole('main').getByRole('button', { name, exact: true }).click();
  const follow = (name) => page.getByRole('link', { name, exact: true }).first().click();
  const sees = (text) => page.getByText(text).first().waitFor();

  await page.goto('/');
  await follow('Sign up');
  await fill('Username', username);
  await fill('Email address', `${username}@example.com`);
  await fill('Password', 'a long password');
  await fill('Password again', 'a long password');
  for (const box of ['13 or older', 'accept the terms', 'my data']) await page.getByLabel(box).check();
  await press('Sign up');
  await sees('Check your email');

  await site.settle();
  await page.goto((await site.mailTo({ email: `${username}@example.com` }))[0].link);
  await fill('Username or email', username);
  await fill('Password', 'a long password');
  await press('Log in');

  await follow('Post your first work');
  await fill('Title', title);
  await page.getByLabel('No Archive Warnings Apply').check();
  await fill('Fandoms', 'Original Work');
  await page.getByLabel('Fandoms').press('Enter');
  await fill('Work text', 'The tide went out.\n\nIt took the <em>boat</em> along.');
  await page.getByRole('button', { name: 'Post', exact: true }).dblclick();
  await follow('Add chapter');
  await fill('Chapter title', 'Return');
  await fill('Chapter text', 'The tide came back alone.');
  await press('Post');
  await sees('Your chapter is posted');

  await follow('Log out');
  if (!javaScriptEnabled) await press('Log out');
  await sees('You are logged out');

  await site.settle();
  await page.getByRole('searchbox', { name: 'Search works' }).fill(title);
  await page.keyboard.press('Enter');
  await sees('1 Found');
  await follow(title);
  await follow('Yes, Continue');
  await sees('The tide went out.');
  expect(await page.locator('#chapters em').innerText()).toBe('boat');
  await follow('Next Chapter →');
  await sees('The tide came back alone.');
  expect(problems).toEqual([]);
});

it('does not let the Back button save over a newer edit', async () => {
  const work = await given.work();
  const { page } = await newPage();
  await page.request.post('/users/login', {
    form: { 'user[login]': work.creator.username, 'user[password]': work.creator.password },
  });
  const save = () => page.getByRole('button', { name: 'Save changes' }).click();

  await page.goto(`${work.path}/edit`);
  await page.getByLabel('Additional Tags', { exact: true }).fill('Typed Tag');
  await page.getByLabel('Work text').fill('The older text.');
  await save();
  await page.waitForURL(work.path);
  await (
    await site.logInAs(work.creator)
  ).post(work.path, { _method: 'put', 'work[chapter_attributes][content]': 'The newer text.' });

  // Opening the form in another tab replaces the copy that the browser keeps for Back.
  await (await page.context().newPage()).goto(`${work.path}/edit`);
  await page.goBack();
  expect(await page.getByLabel('Additional Tags', { exact: true }).inputValue()).toBe('Typed Tag');
  await page.getByLabel('Title', { exact: true }).fill('Only the title');
  await save();
  expect(await page.getByLabel('Work text, as saved').inputValue()).toBe('The newer text.');
});
