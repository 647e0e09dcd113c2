import { Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { AccessTokens, asMember, Viewers } from '#archive/users';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { type FlagName, Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { isDiskFull, maintenanceMode } from '#platform/maintenance';
import { Unavailable } from '#platform/rules';
import { rulesFromHeaders } from '#platform/traffic';
import { SESSION_COOKIE, sentName } from './cookies.js';
import { isWrite, type Visit, visitOf } from './visit.js';

const READ_ONLY_RETRY_SECONDS = 300;

/** The route is refused while this flag is off. */
export const Feature = Reflector.createDecorator<FlagName>({ key: 'feature' });

/** In read-only maintenance, reads are allowed and writes refused. This marks an exception. */
export const WhenReadOnly = Reflector.createDecorator<'allowed' | 'refused'>({ key: 'whenReadOnly' });

/** traffic.yml keeps this class of pages for members. */
export class MembersOnlyForNow extends Error {}

export function diskFull(): Unavailable {
  const message = t(
    'The archive’s disk is full, so nothing has been saved. Keep this page open, and try again in a while.',
  );
  return new Unavailable(message, 'disk-full', READ_ONLY_RETRY_SECONDS);
}

/** Enforces what the systems team has set: limits, members-only classes, flags and read-only maintenance. */
@Injectable()
export class Admission {
  constructor(
    private readonly accessTokens: AccessTokens,
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly limits: RequestLimits,
    private readonly reflector: Reflector,
    private readonly site: Site,
    private readonly viewers: Viewers,
  ) {}

  /** Finds out who is asking, and holds them to the rules of the URL's class. A path with no route counts too. */
  async admit(request: FastifyRequest): Promise<void> {
    const visit = visitOf(request);
    await (visit.isApi ? this.identifyProgram(visit) : this.identifyBrowser(visit, request.cookies));
    if (visit.member?.blocklist === 'applied' && visit.query.get('show_blocked') === 'true')
      visit.member.blocklist = 'lifted';
    visit.isIdentified = true;

    const rules = rulesFromHeaders(request.headers);
    await this.limits.count(rules, visit.member?.id, visit.clientAddress);
    if (rules.membersOnly && !visit.viewer && !visit.member) throw new MembersOnlyForNow();
  }

  private async identifyBrowser(visit: Visit, cookies: Visit['cookies']): Promise<void> {
    const token = cookies[sentName(this.site, SESSION_COOKIE)];
    visit.cookies = Object.assign(cookies, { [SESSION_COOKIE]: token });
    visit.viewer = (token && (await this.db.watch.unlessAway(this.viewers.holderOf(token)))) || null;
    visit.member = asMember(visit.viewer);
  }

  /** A token that may not read as its member sees what a guest does. */
  private async identifyProgram(visit: Visit): Promise<void> {
    const holder = visit.bearer && (await this.db.watch.unlessAway(this.accessTokens.holderOf(visit.bearer)));
    if (holder) Object.assign(visit, holder, { viewer: holder.scopes.includes('works:read') ? holder.member : null });
  }

  checkSwitches(visit: Visit, route: Parameters<Reflector['get']>[1]): void {
    const feature = this.reflector.get(Feature, route);
    if (feature) this.flags.require(feature, visit);

    const whenReadOnly = this.reflector.get(WhenReadOnly, route) ?? (isWrite(visit) ? 'refused' : 'allowed');
    if (whenReadOnly === 'refused' && maintenanceMode(this.site.folder) === 'read-only') {
      const message = t('The archive is read-only for maintenance, so nothing has been saved. Try again in a while.');
      throw new Unavailable(message, 'read-only', READ_ONLY_RETRY_SECONDS);
    }
    if (isWrite(visit) && isDiskFull(this.site)) throw diskFull();
  }
}
