import { Injectable } from '@nestjs/common';
import { type Viewer, Viewers, asMember } from '#archive/users';
import { type Cookie, SESSION_COOKIE } from '../http/cookies.js';
import type { Visit } from '../http/index.js';

const SECONDS_IN_A_DAY = 86_400;

/** A browser holds one login, a member's or an admin's. Each method returns the cookie to send. */
@Injectable()
export class BrowserLogins {
  constructor(private readonly viewers: Viewers) {}

  /** Makes this very request the viewer's, so that a page sent in reply carries their new token. */
  async replace(visit: Visit, viewer: Viewer, { token, days }: { token: string; days: number }): Promise<Cookie> {
    await this.end(visit);
    Object.assign(visit, { viewer, member: asMember(viewer) });
    visit.cookies[SESSION_COOKIE] = token;
    return { name: SESSION_COOKIE, value: token, seconds: days * SECONDS_IN_A_DAY };
  }

  async end(visit: Visit): Promise<Cookie> {
    await this.viewers.logOut(visit.cookies[SESSION_COOKIE]);
    return { name: SESSION_COOKIE, value: '', seconds: 0 };
  }
}
