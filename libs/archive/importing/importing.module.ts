import { Module } from '@nestjs/common';
import { CitationsModule } from '#archive/citations';
import { GiftsModule } from '#archive/gifts';
import { PostingModule } from '#archive/posting';
import { SeriesModule } from '#archive/series';
import { SkinsModule } from '#archive/skins';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { ImportConfirmation } from './import-confirmation.js';
import { ImportSources } from './import-sources.js';
import { Importer } from './importer.js';
import { StagedWorks } from './staged-works.js';
import { WebSources } from './web-sources.js';

const offered = [ImportConfirmation, ImportSources, Importer, StagedWorks];

@Module({
  imports: [UsersModule, WorksModule, SkinsModule, SeriesModule, GiftsModule, CitationsModule, PostingModule],
  providers: [...offered, WebSources],
  exports: offered,
})
export class ImportingModule {}
