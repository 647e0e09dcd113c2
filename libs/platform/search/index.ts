export { SearchServer, isMissingIndex } from './search-server.js';
