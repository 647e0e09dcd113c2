export { type ImportOptions, type ImportedWork, Importer, MAX_FILE_BYTES } from './importer.js';
export { ImportingModule } from './importing.module.js';
