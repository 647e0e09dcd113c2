import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { codeFor, newAddress, turnOnTwoSteps } from '../support/console.js';
import { given, searchPath, site } from '../support/index.js';

const newPage = useBrowser();

it('takes a guest’s report through to a hidden work, an answer and the log', async () => {
  const [work, volunteer, email] = [await given.work(), await given.volunteer('policy_and_abuse'), newAddress()];
  const { key } = await turnOnTwoSteps(volunteer);
  await site.settle();
  await site.guest().send('GET', work.path);
  expect((await site.guest().send('GET', work.path)).cache).toBe('HIT');

  const guest = await newPage({ viewport: { width: 375, height: 700 } });
  await guest.page.goto(work.path);
  await guest.page.getByRole('link', { name: 'Report', exact: true }).click();
  await guest.page.getByLabel('Your email address').fill(email);
  await guest.page.getByLabel('In a few words').fill('Copied from me');
  await guest.page.getByLabel('The whole story').fill('This is my story. <img src="https://example.org/seen.png">');
  await guest.page.getByRole('button', { name: 'Send the report' }).click();
  await guest.page.getByText('A volunteer will read your message').waitFor();

  const { page, problems } = await newPage();
  await page.goto('/admin');
  await page.getByLabel('Admin name or email').fill(volunteer.account.name);
  await page.getByLabel('Password').fill(volunteer.account.password);
  await page.keyboard.press('Enter');
  await page.getByLabel('The code from your app').fill(codeFor(key, 1));
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: /\d Open cases/ }).click();
  await page.getByLabel('Number, title').fill(work.title);
  await page.keyboard.press('Enter');
  await page.waitForURL(/q=/);
  await page.getByRole('link', { name: work.title }).click();
  await page.getByLabel('An answer or a note').fill('Thank you. We have hidden it.');
  await page.getByRole('link', { name: 'Hide…' }).click();
  await page.getByRole('button', { name: 'Hide' }).click();
  await page.getByRole('button', { name: 'Unhide' }).waitFor();

  // Nothing has been settled or expired, so this is the cache as a reader would meet it.
  expect((await site.guest().send('GET', work.path)).html).not.toContain(work.title);
  await page.getByRole('button', { name: 'Send and close' }).click();
  await page.getByText('Your answer is on its way').waitFor();
  await page.waitForLoadState();
  expect(await page.getByLabel('An answer or a note').inputValue()).toBe('');
  await site.settle();

  for (const path of ['/', '/works', searchPath(work.title), `/tags/${work.fandoms}/works`, work.creator.path]) {
    await guest.page.goto(path);
    expect(await guest.page.locator(`#work_${work.id}`).count(), path).toBe(0);
  }
  expect((await site.mailTo(work.creator)).map(({ subject }) => subject)).toEqual([`“${work.title}” has been hidden`]);
  const [copy, answer] = await site.mailTo({ email });
  expect([copy.text, answer.text]).toEqual([
    expect.stringContaining('This is my story.'),
    expect.stringContaining('We have hidden it.'),
  ]);
  expect(answer.html).not.toContain(volunteer.account.name);

  await page.locator('#dashboard').getByRole('link', { name: 'Console' }).click();
  await page.getByRole('link', { name: 'Activity log' }).click();
  expect(await page.locator('.entries li', { hasText: `hide work: work ${work.id}` }).innerText()).toMatch(
    new RegExp(`${volunteer.account.name}.*Case #\\d+`),
  );
  expect([...guest.problems, ...problems]).toEqual([]);
});

it('lets a guest dismiss the banner for their visit, with no cookie', async () => {
  await (await given.volunteer('communications')).post('/admin/banners', { 'banner[content]': 'Hello, all.' });
  site.expireGuestPages();
  try {
    const { page, problems } = await newPage();
    await page.goto('/');
    await page.getByRole('button', { name: 'Dismiss' }).click();
    await page.goto('/about');
    expect([await page.locator('#admin-banner').count(), await page.getByText('Hello, all.').isVisible()]).toEqual([
      1,
      false,
    ]);
    expect([await page.context().cookies(), problems]).toEqual([[], []]);
  } finally {
    await site.resetFace();
  }
});
