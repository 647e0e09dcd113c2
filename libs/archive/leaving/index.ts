export { AccountDeletion, type Holdings } from './account-deletion.js';
export { AccountExport } from './account-export.js';
export { LeavingModule } from './leaving.module.js';
export { Orphaning, type OrphaningScope } from './orphaning.js';
export { PseudDeletion } from './pseud-deletion.js';
export { TABLE_RULES } from './table-rules.js';
export { WorkPurge } from './work-purge.js';
export { OrphanAccount } from './orphan-account.js';
