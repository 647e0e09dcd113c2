import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import yazl from 'yazl';
import { UnreadableFile } from '../manuscript/manuscript.js';

export const MAX_UNPACKED_BYTES = 200_000_000;
export const MAX_ZIP_ENTRIES = 20_000;

const openZip = promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer);

/** A ZIP in memory. Its sizes are checked before anything is unpacked, and again as it is. */
export class Zip {
  private unpacked = 0;

  private constructor(
    private readonly file: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Buffer): Promise<Zip> {
    const file = await openZip(bytes, { decodeStrings: false, lazyEntries: true }).catch(damaged);
    if (file.entryCount > MAX_ZIP_ENTRIES) throw new UnreadableFile('too many files');
    const entries: Entry[] = [];
    await new Promise((resolve, reject) => {
      file.on('entry', (entry: Entry) => (entries.push(entry), file.readEntry()));
      file.on('end', resolve).on('error', reject).readEntry();
    }).catch(damaged);

    if (entries.some((entry) => entry.isEncrypted())) throw new UnreadableFile('encrypted');
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_UNPACKED_BYTES)
      throw new UnreadableFile('too large unpacked');
    return new Zip(file, new Map(entries.map((entry) => [nameOf(entry), entry])));
  }

  get names(): string[] {
    return [...this.entries.keys()].filter((name) => !name.endsWith('/'));
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  sizeOf(name: string): number {
    return this.entries.get(name)?.uncompressedSize ?? 0;
  }

  async read(name: string): Promise<Buffer> {
    const entry = this.entries.get(name) ?? damaged();
    // A book can name one of its files any number of times.
    if ((this.unpacked += entry.uncompressedSize) > MAX_UNPACKED_BYTES) throw new UnreadableFile('too large unpacked');
    const bytes = await new Promise<Buffer>((resolve, reject) =>
      this.file.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(buffer(stream)))),
    ).catch(damaged);
    return crc32(bytes) === entry.crc32 ? bytes : damaged();
  }
}

/** In the order given. */
export function zipOf(files: { name: string; content: Buffer | string; compress?: boolean }[]): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const { name, content, compress = true } of files)
    zip.addBuffer(Buffer.from(content), name, { compress, forceDosTimestamp: true });
  zip.end();
  return buffer(zip.outputStream);
}

export interface LazyFile {
  name: string;
  load(): Promise<Buffer | string>;
}

/** Only one file at a time is in memory. If one cannot be loaded, the stream fails. */
export function zipStreamOf(files: LazyFile[]): Readable {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  for (const file of files)
    zip.addReadStreamLazy(file.name, (done) =>
      done(
        null,
        Readable.from(contentOf(file), { objectMode: false }).on('error', (error) => output.destroy(error)),
      ),
    );
  zip.end();
  return output;
}

async function* contentOf(file: LazyFile): AsyncGenerator<Buffer> {
  yield Buffer.from(await file.load());
}

/** A Mac writes names in UTF-8 without saying so. */
function nameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  const UTF8_FLAG = 0x800;
  return yauzl.getFileNameLowLevel(
    generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0),
    fileNameRaw,
    extraFields,
    false,
  );
}

function damaged(): never {
  throw new UnreadableFile('damaged');
}
