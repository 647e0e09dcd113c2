import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { SeriesCredits } from './series-credits.js';
import { SeriesEditing } from './series-editing.js';
import { SeriesReading } from './series-reading.js';
import { SeriesWorks } from './series-works.js';

const offered = [SeriesCredits, SeriesEditing, SeriesReading, SeriesWorks];

@Module({ imports: [WorksModule], providers: offered, exports: offered })
export class SeriesModule {}
