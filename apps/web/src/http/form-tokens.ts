import { createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { SESSION_COOKIE } from './cookies.js';
import type { Visit } from './visit.js';

/** The same for every guest, so that their pages can be cached. */
const GUEST_TOKEN = 'guest';

/** A member's form came without their token: most likely it was opened under an earlier login. */
export class StaleForm extends Error {}

/** A member's token shows that a form came from one of our pages. It works on every form, for as long as the login. */
@Injectable()
export class FormTokens {
  constructor(private readonly site: Site) {}

  of(visit: Visit): string {
    // While MariaDB is away a login cannot be checked, and a form that is kept must still work afterwards.
    const session = (visit.viewer || !visit.isIdentified) && visit.cookies[SESSION_COOKIE];
    return session
      ? createHmac('sha256', this.site.secrets.signing).update(`form ${session}`).digest('hex')
      : GUEST_TOKEN;
  }

  isValid(visit: Visit, sent: string): boolean {
    const [expected, actual] = [Buffer.from(this.of(visit)), Buffer.from(sent)];
    return expected.length === actual.length && timingSafeEqual(expected, actual);
  }
}
