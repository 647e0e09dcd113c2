import { Module } from '@nestjs/common';
import { SiteFace } from './site-face.js';
import { SiteSettings } from './site-settings.js';

@Module({ providers: [SiteFace, SiteSettings], exports: [SiteFace, SiteSettings] })
export class SettingsModule {}
