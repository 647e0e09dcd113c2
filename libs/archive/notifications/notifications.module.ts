import { Module } from '@nestjs/common';
import { UsersModule } from '#archive/users';
import { AccountMail } from './account-mail.js';

@Module({ imports: [UsersModule], providers: [AccountMail], exports: [AccountMail] })
export class NotificationsModule {}
