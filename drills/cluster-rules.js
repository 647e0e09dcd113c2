import { spawnSync } from 'node:child_process';
import { projectPath } from '#platform/config';

/** Tests that need three Galera nodes and two hosts, which take too long to start for `npm test`. */
export function clusterRules({ must }) {
  const command = ['vitest', 'run', '-c', 'test/tools/vitest.config.ts', 'cluster'];
  const { status } = spawnSync('npx', command, { cwd: projectPath(), stdio: 'inherit' });
  must('the tests of a cluster pass', status === 0);
}
