import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { Citations } from './citations.js';
import { RelatedWorks } from './related-works.js';

const offered = [Citations, RelatedWorks];

@Module({ imports: [WorksModule], providers: offered, exports: offered })
export class CitationsModule {}
