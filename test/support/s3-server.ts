import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { vi } from 'vitest';
import { claimPrivatePorts } from '../../dist/libs/stack/supervision/claims.js';
import { WEED } from './seaweed.js';

const KEYS = { accessKey: 'keepsake', secretKey: 'only for these tests' };

/** SeaweedFS on loopback, with the buckets `locked` and `plain`. */
export async function startS3() {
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
  const server = spawn('setpriv', ['--pdeathsig', 'KILL', WEED, 'server', ...options, ...sizes, ...ports], {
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
