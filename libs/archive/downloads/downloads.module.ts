import { Module } from '@nestjs/common';
import { SeriesModule } from '#archive/series';
import { SettingsModule } from '#archive/settings';
import { WorksModule } from '#archive/works';
import { Books } from './books.js';
import { Converters } from './converters.js';
import { DownloadCache } from './download-cache.js';
import { Downloads } from './downloads.js';

const offered = [Books, DownloadCache, Downloads];

@Module({ imports: [SettingsModule, WorksModule, SeriesModule], providers: [...offered, Converters], exports: offered })
export class DownloadsModule {}
