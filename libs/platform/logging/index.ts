export { log, logOutage } from './log.js';
export { type Cost, measureCost, spend } from './cost.js';
