import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { Banners } from './banners.js';
import { Faq } from './faq.js';
import { LanguageList } from './language-list.js';
import { LocaleList } from './locale-list.js';
import { SiteLook } from './site-look.js';
import { SitePages } from './site-pages.js';

const offered = [Banners, Faq, LanguageList, LocaleList, SiteLook, SitePages];

@Module({ imports: [SettingsModule, AdminsModule], providers: offered, exports: offered })
export class SiteModule {}
