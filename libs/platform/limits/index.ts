export { RequestLimits } from './request-limits.js';
