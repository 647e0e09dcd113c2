import { Module } from '@nestjs/common';
import { CommentsModule } from '#archive/comments';
import { SettingsModule } from '#archive/settings';
import { Retention } from './retention.js';

@Module({ imports: [SettingsModule, CommentsModule], providers: [Retention] })
export class RetentionModule {}
