export { SearchServer } from './search-server.js';
