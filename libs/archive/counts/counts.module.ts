import { Module } from '@nestjs/common';
import { CountIntake } from './count-intake.js';
import { FigureChanges } from './figure-changes.js';
import { SiteTotals } from './site-totals.js';
import { Statistics } from './statistics.js';
import { WorkCounts } from './work-counts.js';

const offered = [CountIntake, FigureChanges, SiteTotals, Statistics, WorkCounts];

@Module({ providers: offered, exports: offered })
export class CountsModule {}
