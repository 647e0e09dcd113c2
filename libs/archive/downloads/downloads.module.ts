import { Module } from '@nestjs/common';
import { SeriesModule } from '#archive/series';
import { SettingsModule } from '#archive/settings';
import { WorksModule } from '#archive/works';
import { Workshop } from '#platform/workshop';
import { Books } from './books.js';
import { Converters } from './converters.js';
import { DownloadCache } from './download-cache.js';
import { Downloads } from './downloads.js';

const offered = [Books, DownloadCache, Downloads];

// With a workshop of its own, so that an import never waits behind a row of books.
@Module({
  imports: [SettingsModule, WorksModule, SeriesModule],
  providers: [...offered, Converters, Workshop],
  exports: offered,
})
export class DownloadsModule {}
