export { Blocklists } from './blocklists.js';
export { BlocklistsModule } from './blocklists.module.js';
