export type { Book, BookWork, Format } from './book.js';
export { Books } from './books.js';
export { DownloadCache } from './download-cache.js';
export { type DownloadFile, Downloads } from './downloads.js';
export { DownloadsModule } from './downloads.module.js';
export { fileNameOf } from './file-names.js';
export { FORMATS, formatsOn } from './formats.js';
