import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { HistoryReading } from './history-reading.js';
import { History } from './history.js';
import { PendingVisits } from './pending-visits.js';

const offered = [History, HistoryReading, PendingVisits];

@Module({ providers: offered, imports: [WorksModule], exports: offered })
export class HistoryModule {}
