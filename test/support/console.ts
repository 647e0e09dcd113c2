import { Secret, TOTP } from 'otpauth';
import { unique } from './given.js';
import { site } from './site.js';

export const newAddress = () => `${unique()}@example.com`;

/** Sends a report through the form, and returns the page that follows. */
export async function report(
  path,
  { by = site.guest(), email = newAddress(), text = unique('It breaks the rules '), summary = 'A problem' } = {},
) {
  await by.visit('/abuse_reports/new');
  const fields = { url: path, email, summary, comment: text };
  const page = await by.submit(
    'Send the report',
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [`abuse_report[${name}]`, value])),
  );
  const [entry] = await site.query('SELECT caseId FROM case_entries WHERE email = ? ORDER BY id DESC', email);
  return { page, email, text, caseId: entry?.caseId, casePath: `/admin/cases/${entry?.caseId}` };
}

/** Does something to an item as the console's buttons do. Returns the message that follows. */
export async function act(admin, kind, id, action) {
  const { headers } = await admin.post(`/admin/items/${kind}/${id}/actions/${action}`, { submission_key: unique() });
  return (await admin.visit(headers.location)).textOf('.flash');
}

export async function discipline(admin, user, measure, fields = {}) {
  await admin.visit(`/admin/users/${user.id}/measures/${measure}`);
  return admin.submit(admin.page.textOf('h2'), { 'measure[note]': 'For the reason that we gave.', ...fields });
}

/** What an authenticator app shows, so many half minutes from now. */
export const codeFor = (key, steps = 0) =>
  new TOTP({ secret: Secret.fromBase32(key.replaceAll(' ', '')) }).generate({ timestamp: Date.now() + steps * 30_000 });

/** For an admin or a member. */
export async function turnOnTwoSteps(visitor) {
  const { username, password } = visitor.account;
  const [scope, home] = username ? ['user', `/users/${username}`] : ['admin', '/admin'];
  await visitor.visit(`${home}/totp`);
  const key = (await visitor.submit('Set it up', { [`${scope}[password]`]: password })).textOf('#totp-key');
  const used = codeFor(key);
  return {
    key,
    used,
    backupCodes: (await visitor.submit('Turn it on', { [`${scope}[code]`]: used })).textsOf('#backup-codes li'),
  };
}

export const logOf = async (target) =>
  (await site.query('SELECT action, summary FROM admin_activities WHERE target = ? ORDER BY id', target)).map(
    (row) => ({ ...row }),
  );
