export { Assignments, type AssignedFandom } from './assignments.js';
export { BIN_PAGE_SIZE, type Bin, type BinRow, Bins, MAX_BIN_COUNTED } from './bins.js';
export { Refiltering } from './refiltering.js';
export { TagCleanup } from './tag-cleanup.js';
export { type TagFormInput, editTag } from './tag-form-edit.js';
export {
  LIST_ACTIONS,
  MAX_TAGS_AT_ONCE,
  type ListAction,
  type ListActionInput,
  actOnList,
  isUndecided,
} from './list-actions.js';
export { TagTallies } from './tag-tallies.js';
export { type Wrangler, canWrangle } from './wrangler.js';
export { LargeChange, Wrangling } from './wrangling.js';
export { type LoggedChange, WranglingLog } from './wrangling-log.js';
export { WranglingModule } from './wrangling.module.js';
export { refilterRequested } from './tag-changes.js';
