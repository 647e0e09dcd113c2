import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  GetObjectLockConfigurationCommand,
  ListObjectVersionsCommand,
  type ListObjectVersionsCommandOutput,
  type ObjectVersion,
  S3Client,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { type Settings, SetupProblem } from '#platform/config';
import type { Bytes } from './piped.js';
import type { Store } from './store.js';

const MIN_PART_BYTES = 16 * 2 ** 20;
/** S3 takes 10,000 parts of one object. */
const PLANNED_PARTS = 8000;
const NO_LOCK = ['ObjectLockConfigurationNotFoundError', 'NoSuchObjectLockConfiguration', 'NotImplemented'];

/**
 * A bucket. Deleting or overwriting a locked object only puts a newer version in front of it, so a part is always read
 * by its first version.
 */
export class S3Store implements Store {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly prefix: string;
  private readonly versions = new Map<string, ObjectVersion[]>();
  private locks: boolean | undefined;

  constructor(
    private readonly place: string,
    private readonly settings: Settings['backup'],
  ) {
    const { endpoint, region, accessKey, secretKey } = settings.s3;
    // Left to look for keys, the client would ask the cloud's metadata address.
    if (!accessKey || !secretKey)
      throw new SetupProblem(
        `${place} needs backup.s3.accessKey and backup.s3.secretKey in keepsake.yml, or KEEPSAKE_BACKUP_S3_ACCESS_KEY and KEEPSAKE_BACKUP_S3_SECRET_KEY.`,
      );
    const [bucket, ...folders] = place.slice('s3://'.length).split('/');
    [this.bucket, this.prefix] = [bucket!, folders.map((folder) => `${folder}/`).join('')];
    // Its notice is about later versions of itself, and means nothing to an operator.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
    this.client = new S3Client({
      endpoint,
      region,
      forcePathStyle: endpoint !== undefined,
      credentials: { accessKeyId: accessKey, secretAccessKey: secretKey },
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
    });
  }

  async put(name: string, content: Bytes, expectedBytes = 0): Promise<void> {
    const lock = (await this.isLocked()) && {
      ObjectLockMode: 'COMPLIANCE' as const,
      ObjectLockRetainUntilDate: new Date(Date.now() + this.settings.keepFor),
    };
    const upload = new Upload({
      client: this.client,
      params: { Bucket: this.bucket, Key: this.prefix + name, Body: Readable.from(content), ...lock },
      partSize: Math.max(MIN_PART_BYTES, Math.ceil(expectedBytes / PLANNED_PARTS)),
      queueSize: 2,
    });
    await upload.done().catch(this.explain);
  }

  async list(): Promise<string[]> {
    this.versions.clear();
    let page: ListObjectVersionsCommandOutput | undefined;
    do {
      const from = { KeyMarker: page?.NextKeyMarker, VersionIdMarker: page?.NextVersionIdMarker };
      page = await this.client
        .send(new ListObjectVersionsCommand({ Bucket: this.bucket, Prefix: this.prefix, ...from }))
        .catch(this.explain);
      // The versions of one key come newest first.
      for (const version of page.Versions ?? []) {
        const name = version.Key!.slice(this.prefix.length);
        this.versions.set(name, [version, ...(this.versions.get(name) ?? [])]);
      }
    } while (page.IsTruncated);
    return [...this.versions.keys()];
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    const { Body } = await this.client
      .send(new GetObjectCommand(this.target(this.versions.get(name)![0]!)))
      .catch(this.explain);
    yield* Body as Readable;
  }

  async remove(name: string): Promise<void> {
    for (const version of this.versions.get(name) ?? [])
      await this.client.send(new DeleteObjectCommand(this.target(version))).catch(this.explain);
  }

  async isLocked(): Promise<boolean> {
    this.locks ??= await this.client.send(new GetObjectLockConfigurationCommand({ Bucket: this.bucket })).then(
      ({ ObjectLockConfiguration }) => ObjectLockConfiguration?.ObjectLockEnabled === 'Enabled',
      (error: Error) => (NO_LOCK.includes(error.name) ? false : this.explain(error)),
    );
    return this.locks;
  }

  private target({ Key, VersionId }: ObjectVersion): { Bucket: string; Key: string; VersionId?: string } {
    return { Bucket: this.bucket, Key: Key!, VersionId: VersionId === 'null' ? undefined : VersionId };
  }

  private readonly explain = (error: Error): never => {
    throw error instanceof SetupProblem ? error : new SetupProblem(`${this.place}: ${error.message || error.name}`);
  };
}
