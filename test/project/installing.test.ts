import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ensureOpenSearch, installMissing } from '#stack';

let scratch;

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'keepsake-install-'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(scratch, { recursive: true });
});

/** Makes these the only programs on the PATH. Each is a real one by that name, or a line of shell. */
function onlyPrograms(programs: Record<string, string | null>) {
  mkdirSync(join(scratch, 'bin'));
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(
      join(scratch, 'bin', name),
      `#!/bin/sh\nPATH='${process.env.PATH}'\n${script ?? `exec ${name} "$@"`}`,
      { mode: 0o755 },
    );
  }
  vi.stubEnv('PATH', join(scratch, 'bin'));
}

describe('OpenSearch, where there is no micromamba', () => {
  /** A stand-in for the makers' download site, with a tiny archive of the same shape. */
  async function install(tamper = (files) => files) {
    mkdirSync(join(scratch, 'opensearch-3.5.0/bin'), { recursive: true });
    writeFileSync(join(scratch, 'opensearch-3.5.0/bin/opensearch'), 'the program');
    const archive = execFileSync('tar', ['-czC', scratch, 'opensearch-3.5.0']);
    const name = `opensearch-min-3.5.0-linux-${process.arch}.tar.gz`;
    const files = tamper({ archive, checksum: `${createHash('sha512').update(archive).digest('hex')}  ${name}\n` });

    const server = createServer((request, response) => {
      const body = { [`/3.5.0/${name}`]: files.archive, [`/3.5.0/${name}.sha512`]: files.checksum }[request.url];
      response.writeHead(body ? 200 : 404).end(body);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onlyPrograms({ tar: null });
    vi.stubEnv('KEEPSAKE_PROGRAMS', join(scratch, 'programs'));
    vi.stubEnv('KEEPSAKE_OPENSEARCH_RELEASES', `http://127.0.0.1:${server.address().port}`);
    return ensureOpenSearch(() => {}, new AbortController().signal).finally(() => server.close());
  }

  it('is unpacked from the release archive, once', async () => {
    const installed = await install();
    expect(readFileSync(join(installed.home, 'bin/opensearch'), 'utf8')).toBe('the program');
    expect(installed.javaHome).toBe(join(installed.home, 'jdk'));
    expect(await ensureOpenSearch(() => {}, new AbortController().signal)).toEqual(installed);
  });

  it.each([
    [
      'does not match its checksum',
      (files) => ({ ...files, archive: Buffer.concat([files.archive, Buffer.from('!')]) }),
      'does not match',
    ],
    ['has no checksum', (files) => ({ ...files, checksum: null }), 'answered 404'],
  ])('is not installed from an archive that %s', async (_case, tamper, cause) => {
    await expect(install(tamper)).rejects.toThrow(
      new RegExp(`${cause}.*\nRun this, then try again:\n.*curl.*sha512sum`),
    );
    expect(readdirSync(join(scratch, 'programs'))).toEqual([]);
  });
});

describe('a missing Debian package, for an ordinary user', () => {
  const LINE =
    'sudo apt-get update && sudo apt-get install --no-install-recommends memcached redis-server && sudo systemctl disable --now memcached redis-server';
  const install = (say = () => {}) => installMissing(['memcached', 'redis-server'], say);

  beforeEach(() => {
    vi.spyOn(process, 'getuid').mockReturnValue(1000);
  });

  it('is named, and installed through sudo', async () => {
    onlyPrograms({ 'apt-get': 'exit 1', sudo: `echo "$@" > '${scratch}/asked'` });
    const say = vi.fn();
    await install(say);
    expect(say).toHaveBeenCalledWith(expect.stringContaining('Missing: memcached, redis-server'));
    expect(readFileSync(join(scratch, 'asked'), 'utf8')).toMatch(/bin\/install-packages memcached redis-server\n$/);
  });

  it.each([
    [
      'sudo refuses',
      { 'apt-get': 'exit 1', sudo: 'echo "sudo: a password is required" >&2; exit 1' },
      'a password is required',
    ],
    ['there is no sudo', { 'apt-get': 'exit 1' }, 'has no sudo.'],
  ])('gives the line to run when %s', async (_case, programs, cause) => {
    onlyPrograms(programs);
    await expect(install()).rejects.toThrow(`${cause}\nRun this, then try again:\n  ${LINE}`);
  });
});
