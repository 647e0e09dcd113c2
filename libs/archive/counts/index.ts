export { CountIntake } from './count-intake.js';
export { CountsModule } from './counts.module.js';
export { SiteTotals, type Totals, roundedDown } from './site-totals.js';
export { WorkCounts } from './work-counts.js';
