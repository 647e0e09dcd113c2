import { Module } from '@nestjs/common';
import { CountIntake } from './count-intake.js';
import { SiteTotals } from './site-totals.js';
import { WorkCounts } from './work-counts.js';

const offered = [CountIntake, SiteTotals, WorkCounts];

@Module({ providers: offered, exports: offered })
export class CountsModule {}
