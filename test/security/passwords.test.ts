import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';

const twice = (password, name) => ({ [name('password')]: password, [name('password_confirmation')]: password });

it.each(['password1', 'QwertyUIOP', 'iloveyou'])('refuses the common password %s to a newcomer', async (password) => {
  const [guest, login] = [site.guest(), unique('user')];
  await guest.visit('/signup');
  const page = await guest.submit('Sign up', {
    'user_registration[login]': login,
    'user_registration[email]': `${login}@example.com`,
    ...twice(password, (field) => `user_registration[${field}]`),
  });
  expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining('anyone would guess')]);
});

it('refuses one to a member who resets theirs, and lets the link be used again', async () => {
  const [user, guest] = [await given.user(), site.guest()];
  await guest.post('/users/password', { 'user[email]': user.email });
  await site.settle();
  await guest.visit((await site.mailTo(user)).at(-1).link);
  const choose = (password) =>
    guest.submit(
      'Change password',
      twice(password, (field) => `user[${field}]`),
    );
  expect((await choose('sunshine')).textOf('#error')).toContain('anyone would guess');
  expect((await choose('sunshine on a late ferry')).textOf('.flash')).toContain('has been changed');
});
