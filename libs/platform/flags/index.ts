export {
  FLAGS,
  type FlagName,
  type FlagState,
  ON,
  type Asker,
  canBePartlyOn,
  isOnFor,
  jobQueueFlag,
} from './definitions.js';
export { Flags } from './flags.js';
export { DatabaseFlagStore, type FlagStates, type FlagStore, RedisFlagStore, newestOf } from './stores.js';
