import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { projectPath } from '#platform/config';

it('has playbooks and roles that pass ansible-lint', () => {
  const { status, stdout, stderr } = spawnSync('ansible-lint', ['--nocolor', '--strict'], {
    cwd: projectPath('ansible'),
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
    encoding: 'utf8',
  });
  expect([status, stdout, stderr]).toEqual([0, '', expect.stringContaining('0 failure(s)')]);
});
