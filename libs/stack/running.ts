// What a command needs to look at a running site. It loads in a third of the time that all of #stack takes.
export { askSite, isInEffect } from './control.js';
export { type BusyOne, MINUTES_REMEMBERED } from './monitor/busiest.js';
export { type Figures, History, type TrafficHistory, historyFrom } from './monitor/history.js';
export { type Problem, problemsIn } from './monitor/problems.js';
export { timeText } from './backup/times.js';
export { type ProcessStatus, runningSite, statusOf } from './status.js';
