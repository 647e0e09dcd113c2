export { type LazyFile, MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES, Zip, zipOf, zipStreamOf } from './zip.js';
