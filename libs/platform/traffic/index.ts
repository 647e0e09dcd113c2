export { networkOf, parseRange, visitorNetworkOf } from './addresses.js';
export {
  SEARCH_LANES,
  type SearchLane,
  type TrafficPorts,
  type WebProcess,
  assignPorts,
  haproxyStatusPort,
  searchLanePort,
} from './ports.js';
export { rateText } from './rate-text.js';
export { type RequestRules, rulesFromHeaders, rulesHeaderFor } from './request-rules.js';
export { type Client, LAST_CLASS, ODD_URL, type Route, routeOf } from './routing.js';
export { readTraffic } from './traffic.js';
export type { Rate, Traffic, UrlClass, VisitorGroup } from './traffic-schema.js';
