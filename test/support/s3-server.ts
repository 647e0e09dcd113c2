import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { vi } from 'vitest';
import { findProgram } from '../../dist/libs/stack/install/debian-packages.js';
import { programsFolder } from '../../dist/libs/stack/install/programs.js';
import { runProgram } from '../../dist/libs/stack/run-program.js';
import { claimPrivatePorts } from '../../dist/libs/stack/supervision/claims.js';

const VERSION = '4.18';
const FOLDER = join(programsFolder(), `seaweedfs-${VERSION}`);
const PROGRAM = join(FOLDER, 'bin/weed');
const KEYS = { accessKey: 'keepsake', secretKey: 'only for these tests' };

export async function installSeaweed() {
  if (existsSync(PROGRAM)) return;
  if (findProgram('micromamba')) {
    await runProgram([
      'micromamba',
      'create',
      '-y',
      '-q',
      '-p',
      FOLDER,
      '--override-channels',
      '-c',
      'conda-forge',
      `seaweedfs=${VERSION}`,
    ]);
    return;
  }
  const archive = `https://github.com/seaweedfs/seaweedfs/releases/download/${VERSION}/linux_${process.arch.replace('x64', 'amd64')}.tar.gz`;
  mkdirSync(join(FOLDER, 'bin'), { recursive: true });
  await runProgram(['sh', '-c', 'curl -fL "$0" | tar -xz -C "$1"', archive, join(FOLDER, 'bin')]);
}

/** SeaweedFS on loopback, with the buckets `locked` and `plain`. */
export async function startS3() {
  await installSeaweed();
  const folder = mkdtempSync(join(tmpdir(), 'keepsake-s3-'));
  writeFileSync(
    join(folder, 's3.json'),
    JSON.stringify({ identities: [{ name: 'test', credentials: [KEYS], actions: ['Admin'] }] }),
  );
  const { first, claim } = await claimPrivatePorts({ listen: {} } as never);
  const ports = ['s3', 'master', 'volume', 'filer'].flatMap((part, index) => [
    `-${part}.port=${first + index}`,
    `-${part}.port.grpc=${first + 10 + index}`,
  ]);
  const options = [
    '-dir=.',
    '-ip=127.0.0.1',
    '-ip.bind=127.0.0.1',
    '-s3',
    '-s3.config=s3.json',
    '-s3.port.iceberg=0',
    '-master.telemetry=false',
  ];
  const sizes = [
    '-volume.max=100',
    '-master.volumeSizeLimitMB=64',
    '-volume.minFreeSpace=0',
    '-volume.preStopSeconds=0',
  ];
  const server = spawn('setpriv', ['--pdeathsig', 'KILL', PROGRAM, 'server', ...options, ...sizes, ...ports], {
    cwd: folder,
    stdio: 'ignore',
  });

  const settings = { endpoint: `http://127.0.0.1:${first}`, region: 'us-east-1', ...KEYS };
  const client = new S3Client({
    ...settings,
    forcePathStyle: true,
    credentials: { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey },
  });
  await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket: 'plain' })), { timeout: 60_000, interval: 200 });
  await client.send(new CreateBucketCommand({ Bucket: 'locked', ObjectLockEnabledForBucket: true }));
  return {
    client,
    settings,
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      claim.close();
      rmSync(folder, { recursive: true });
    },
  };
}
