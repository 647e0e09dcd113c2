import { Injectable } from '@nestjs/common';
import { AdminLogins, AdminTokens, isAdminSession } from '#archive/admins';
import type { Viewer } from './member.js';
import { Sessions } from './sessions.js';

/** A browser has one login, a member's or an admin's. */
@Injectable()
export class Viewers {
  constructor(
    private readonly adminLogins: AdminLogins,
    private readonly adminTokens: AdminTokens,
    private readonly sessions: Sessions,
  ) {}

  async holderOf(token: string): Promise<Viewer> {
    const holder = isAdminSession(token) ? this.adminTokens.holderOf(token, 'session') : this.sessions.memberFor(token);
    return (await holder) ?? null;
  }

  async logOut(token: string | undefined): Promise<void> {
    if (token) await (isAdminSession(token) ? this.adminLogins.logOut(token) : this.sessions.end(token));
  }
}
