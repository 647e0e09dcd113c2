export { type HostAnswer, callHost, callHosts, controlKeyOf, controlSocketOf, tellHosts } from './calls.js';
