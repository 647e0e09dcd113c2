export { CountIntake } from './count-intake.js';
export { CountsModule } from './counts.module.js';
export { type FigureChange, FigureChanges, changeFigures } from './figure-changes.js';
export { SiteTotals, type Totals, roundedDown } from './site-totals.js';
export { type DayStatistics, STATISTICS, type Statistic, Statistics, type WorkStatistics } from './statistics.js';
export { WorkCounts } from './work-counts.js';
