import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { NewsModule } from '#archive/news';
import { SettingsModule } from '#archive/settings';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { CommentChecks } from './comment-checks.js';
import { CommentModeration } from './comment-moderation.js';
import { CommentRemoval } from './comment-removal.js';
import { CommentThreads } from './comment-threads.js';
import { Comments } from './comments.js';
import { Inbox } from './inbox.js';
import { SpamWaves } from './spam-waves.js';

const offered = [CommentModeration, CommentRemoval, Comments, CommentThreads, Inbox, SpamWaves];

@Module({
  imports: [SettingsModule, AdminsModule, UsersModule, NewsModule, WorksModule],
  providers: [...offered, CommentChecks],
  exports: offered,
})
export class CommentsModule {}
