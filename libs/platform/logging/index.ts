export { log } from './log.js';
export { type Cost, measureCost, spend } from './cost.js';
