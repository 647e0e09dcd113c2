import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { WorksModule } from '#archive/works';
import { CommentChecks } from './comment-checks.js';
import { CommentModeration } from './comment-moderation.js';
import { CommentRemoval } from './comment-removal.js';
import { CommentThreads } from './comment-threads.js';
import { Comments } from './comments.js';
import { Inbox } from './inbox.js';

const offered = [CommentModeration, CommentRemoval, Comments, CommentThreads, Inbox];

@Module({
  imports: [SettingsModule, AdminsModule, WorksModule],
  providers: [...offered, CommentChecks],
  exports: offered,
})
export class CommentsModule {}
