import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { Kudos } from './kudos.js';

@Module({ imports: [WorksModule], providers: [Kudos], exports: [Kudos] })
export class KudosModule {}
