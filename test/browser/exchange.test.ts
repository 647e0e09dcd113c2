import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { givenEntrant, givenTags } from '../support/collections.js';
import { given, site, unique } from '../support/index.js';
import { DEVICES, looksOf } from '../support/looks.js';

const newPage = useBrowser();

async function browserOf(user, options) {
  const { page, problems } = await newPage(options);
  await page.goto('/users/login');
  await page.getByLabel('Username or email').fill(user.username);
  await page.getByLabel('Password').fill(user.password);
  await page.keyboard.press('Enter');
  await page.waitForURL(user.path);
  const press = async (name, role = 'button') => {
    await Promise.all([
      page.waitForEvent('load'),
      page.locator('#inner').getByRole(role, { name, exact: true }).first().click(),
    ]);
  };
  return { page, problems, press, follow: (name) => press(name, 'link'), check: looksOf(page) };
}

it('runs a small exchange from its creation to its reveal', async () => {
  const [[, phone], [, desktop]] = DEVICES;
  const [name, [fandom], writer] = [unique('Winter_'), await givenTags(1), await given.user()];
  await given.work({ fandoms: fandom });
  await site.settle();
  const mod = await browserOf(await given.user(), { ...phone, timezoneId: 'Europe/Paris' });
  await mod.page.goto('/collections');
  await mod.follow('New collection');
  await mod.page.getByLabel('Title', { exact: true }).fill('Winter Exchange');
  await mod.page.getByLabel('Name', { exact: true }).fill(name);
  for (const label of ['Gift exchange', 'Unrevealed', 'Anonymous'])
    await mod.page.getByLabel(label, { exact: true }).check();
  await mod.check();
  await mod.press('Create the collection');
  await mod.page.getByLabel('Works are due').fill('2090-01-15T20:00');
  await mod.check();
  await mod.press('Save');
  await mod.press('Open sign-ups');
  await mod.check();

  const giver = await browserOf(writer, { ...desktop, timezoneId: 'Asia/Tokyo' });
  await giver.page.goto(`/collections/${name}`);
  expect(await giver.page.locator('time').textContent()).toBe('2090-01-16 04:00 (Asia/Tokyo)');
  await giver.check();
  await giver.follow('Sign up');
  await giver.page.getByRole('group', { name: 'Request 1' }).getByRole('combobox').fill(fandom.slice(0, -2));
  await giver.page.getByRole('option', { name: fandom }).click();
  await giver.press('Sign up');
  expect(await giver.page.getByRole('alert').textContent()).toContain('Offer 1: Fandom');
  await giver.check();
  await giver.page.getByRole('group', { name: 'Offer 1' }).getByRole('combobox').fill(fandom);
  await giver.press('Sign up');
  const [{ id }] = await site.query('SELECT id FROM collections WHERE name = ?', name);
  const recipient = await givenEntrant({ id }, [fandom], [fandom]);

  await mod.press('Close sign-ups');
  await mod.press('Match the sign-ups');
  // The page reloads by itself until the matching is done.
  await mod.page.getByRole('link', { name: 'Send the assignments' }).waitFor();
  await mod.check();
  await mod.follow('Send the assignments');
  await mod.press('Yes, send them');

  await site.settle();
  await giver.page.goto((await site.mailTo(writer))[0].link);
  await giver.check();
  await giver.follow('Post your gift');
  await giver.page.getByLabel('Title', { exact: true }).fill('Snowed In');
  await giver.page.getByLabel('No Archive Warnings Apply').check();
  await giver.page.getByLabel('Fandoms').fill(fandom);
  await giver.page.getByLabel('Work text').fill('It snowed.');
  await giver.press('Post');

  const gift = async () => (await recipient.visit(`${recipient.account.path}/gifts`)).textOf('.blurb h4');
  expect(await gift()).toBe('Mystery Work');
  for (const [step, heading] of [
    ['Reveal the works', 'Snowed In by Anonymous'],
    ['Reveal the creators', `Snowed In by ${writer.username}`],
  ]) {
    await mod.follow(step);
    await mod.press('Yes, reveal them');
    expect(await gift()).toContain(heading);
  }
  await mod.check('/collections');
  expect([...mod.problems, ...giver.problems]).toEqual([]);
});
