import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { newCertificate } from '../support/certificates.js';
import { freePort } from '../support/commands.js';
import { startFrontEnd } from '../support/front-end.js';

it('serves HTTPS, sends plain HTTP there, and answers the proof of its domain', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'keepsake-tls-'));
  const { certificate, key } = await newCertificate(folder, 60);
  mkdirSync(join(folder, '.well-known/acme-challenge'), { recursive: true });
  writeFileSync(join(folder, '.well-known/acme-challenge/token'), 'proof');
  for (const path of [folder, key]) chmodSync(path, 0o755);
  const tls = { certificate, key, challenges: folder, redirectPort: await freePort() };
  const frontEnd = await startFrontEnd({}, { site: { url: 'https://archive.example' }, tls });
  try {
    const target = {
      host: '127.0.0.1',
      port: frontEnd.config.address.port,
      servername: 'archive.example',
      path: '/works/1',
    };
    const [response] = await once(get({ ...target, ca: readFileSync(certificate), agent: false }), 'response');
    expect(await json(response)).toMatchObject({ url: '/works/1' });

    const plain = (path) => fetch(`http://127.0.0.1:${tls.redirectPort}${path}`, { redirect: 'manual' });
    expect((await plain('/works/1?a=b')).headers.get('location')).toBe('https://archive.example/works/1?a=b');
    expect((await plain('/api/v1/me')).status).toBe(403);
    expect(await (await plain('/.well-known/acme-challenge/token')).text()).toBe('proof');
  } finally {
    await frontEnd.stop();
    rmSync(folder, { recursive: true });
  }
});
