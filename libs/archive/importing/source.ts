import { extname } from 'node:path';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { MAX_NESTING, NotText, TangledMarkup, UnreadableFile } from '#text';
import { MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES, Zip } from '#text/zip';
import { MAX_FILE_BYTES, MAX_FILES } from './limits.js';

/** A file to import. */
export interface Source {
  name: string;
  bytes: Uint8Array;
  /** For one that was fetched: the address that was given, where it led, and the encoding that its server named. */
  web?: { typedUrl: string; url: string; encoding?: string };
}

/** Reading is put off, so that only one file at a time is in memory. It throws `Invalid` with the cause. */
export interface Pending {
  name: string;
  load(): Promise<Source>;
}

const CLUTTER = /(?:^|\/)(?:__MACOSX\/|\.|~\$|Thumbs\.db$|desktop\.ini$)|\.(?:css|js)$/i;
const byName = new Intl.Collator('en', { numeric: true });

export function fileProblem(cause: string): Invalid {
  return new Invalid({ file: cause });
}

export function tooLarge(): Invalid {
  return fileProblem(t('The file is over the limit of {size, number} MB.', { size: MAX_FILE_BYTES / 1e6 }));
}

/** Why a file could not be read, in words for its owner. Any other error is thrown on. */
export function causeOf(error: unknown): string {
  if (error instanceof Invalid) return error.message;
  if (error instanceof NotText)
    return t('This file is not text, or is not saved as UTF-8 and does not name its encoding. Save it again as UTF-8.');
  if (error instanceof TangledMarkup)
    return t('The HTML is nested more than {depth} deep, or leaves too many tags unclosed.', { depth: MAX_NESTING });
  if (!(error instanceof UnreadableFile)) throw error;
  return {
    empty: t('This file is empty: there is no text in it.'),
    damaged: t('This file is damaged, or was not saved or downloaded completely. Save or download it again.'),
    'cut short': t('This download is cut short: some of its chapters are missing. Download it again.'),
    encrypted: t('This file is encrypted, by a password or by DRM. Save a copy that is not.'),
    'too large unpacked': t('Unpacked, this file is over the limit of {size, number} MB.', {
      size: MAX_UNPACKED_BYTES / 1e6,
    }),
    'too many files': t('This file holds more than {max, number} others.', { max: MAX_ZIP_ENTRIES }),
  }[error.fault];
}

/** The files in a ZIP, in the order of their names. Anything else stands for itself. */
export async function unpacked(pending: Pending): Promise<Pending[]> {
  if (extname(pending.name).toLowerCase() !== '.zip') return [pending];
  const source = await pending.load();
  if (source.bytes.length === 0) throw new UnreadableFile('empty');
  const zip = await Zip.open(Buffer.from(source.bytes));
  if (zip.has('word/document.xml') || zip.has('META-INF/container.xml')) return [pending];

  // A member's own export holds their works among much else.
  const names = zip.names.filter(
    (name) => !CLUTTER.test(name) && (!zip.has('data/users.json') || name.startsWith('works/')),
  );
  if (names.length === 0) throw fileProblem(t('There are no documents in this ZIP.'));
  if (names.length > MAX_FILES)
    throw fileProblem(t('At most {max} files can be imported at once.', { max: MAX_FILES }));
  return names.sort(byName.compare).map((name) => ({
    name: `${pending.name}/${name}`,
    async load() {
      if (zip.sizeOf(name) > MAX_FILE_BYTES) throw tooLarge();
      return { name, bytes: await zip.read(name) };
    },
  }));
}

export function inOrderOfName<Named extends { name: string }>(files: Named[]): Named[] {
  return files.toSorted((a, b) => byName.compare(a.name, b.name));
}
