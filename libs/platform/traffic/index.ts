export { type Traffic, type UrlClass, readTraffic } from './traffic.js';
export { SEARCH_LANES, type SearchLane, queuePort, searchLanePort, webProcesses } from './ports.js';
