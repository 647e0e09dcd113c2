import { Module } from '@nestjs/common';
import { PostingModule } from '#archive/posting';
import { WorksModule } from '#archive/works';
import { Importer } from './importer.js';

@Module({ imports: [PostingModule, WorksModule], providers: [Importer], exports: [Importer] })
export class ImportingModule {}
