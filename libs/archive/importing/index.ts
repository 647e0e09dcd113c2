export { type Confirmation, ImportConfirmation } from './import-confirmation.js';
export { ImportSources } from './import-sources.js';
export { type ImportOptions, type ImportedWork, Importer, type Refused } from './importer.js';
export { ImportingModule } from './importing.module.js';
export * from './limits.js';
export { type StagedChapter, type StagedWork, StagedWorks } from './staged-works.js';
