import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, it } from 'vitest';
import { Site, projectPath } from '#platform/config';
import { freePort } from '../support/commands.js';
import { given, site } from '../support/index.js';

it('on a site with HTTPS, takes a login only from a cookie that no other subdomain could have set', async () => {
  const { folder, settings, address } = site.config;
  const secure = new Site(folder, { ...settings, site: { ...settings.site, url: 'https://archive.example' } }, address);
  const [port, { username, password, path }] = [await freePort(), await given.user()];
  const web = fork(projectPath('dist/run/web.js'), [String(port)], {
    env: { ...process.env, ...secure.toEnvironment() },
    execArgv: [],
  });
  const ask = (to, options) => fetch(`http://127.0.0.1:${port}${to}`, { ...options, redirect: 'manual' });
  try {
    await once(web, 'message');
    const body = new URLSearchParams({ 'user[login]': username, 'user[password]': password });
    const [sent] = (await ask('/users/login', { method: 'POST', body })).headers.getSetCookie();
    const [cookie, ...attributes] = sent.split('; ');
    expect(cookie).toMatch(/^__Host-keepsake_session=/);
    expect(attributes).toEqual(expect.arrayContaining(['Path=/', 'Secure', 'HttpOnly', 'SameSite=Lax']));

    const statusWith = async (shown) => (await ask(`${path}/preferences`, { headers: { cookie: shown } })).status;
    expect([await statusWith(cookie), await statusWith(cookie.replace('__Host-', ''))]).toEqual([200, 302]);
  } finally {
    web.kill();
    await once(web, 'exit');
  }
});
