export { unnamedGivers } from './givers.js';
export { KUDOS_NAMED, Kudos, KudosRepeated, canGiveKudos, hasGivenKudos, newestKudosOf } from './kudos.js';
export { KudosModule } from './kudos.module.js';
