import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { NewsReading } from './news-reading.js';
import { NewsWriting } from './news-writing.js';

@Module({
  imports: [SettingsModule, AdminsModule],
  providers: [NewsReading, NewsWriting],
  exports: [NewsReading, NewsWriting],
})
export class NewsModule {}
