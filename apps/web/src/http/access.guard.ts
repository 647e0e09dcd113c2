import { type CanActivate, type ExecutionContext, HttpException, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { ImportKeys } from '#archive/opendoors';
import { asAdmin, canPublish } from '#archive/users';
import { Site } from '#platform/config';
import { enforce, LoginRequired } from '#platform/rules';
import { Access, enforceAccess, isForPrograms, TwoStepsRequired, WhenSuspended } from './access.js';
import { Admission } from './admission.js';
import { FormTokens, StaleForm } from './form-tokens.js';
import { isWrite, type Visit, visitOf } from './visit.js';

const OPEN_BEFORE_ENROLLING = /^\/(?:admin\/(?:totp|log)|users\/log|look\/|token_dispenser)/;

/** Finds out who is asking, and checks that they may, before any controller runs. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly admission: Admission,
    private readonly importKeys: ImportKeys,
    private readonly reflector: Reflector,
    private readonly site: Site,
    private readonly tokens: FormTokens,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = this.reflector.get(Access, context.getHandler());
    if (!access)
      throw new TypeError(`${context.getClass().name}.${context.getHandler().name} does not declare its @Access.`);

    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const visit = visitOf(request);
    visit.isApi = isForPrograms(access);
    const couldBeForged = isWrite(visit) && !visit.isApi;
    if (couldBeForged && this.isFromAnotherSite(request)) throw new HttpException('', 403);
    await this.admission.admit(request);
    if (access === 'import key') await this.importKeys.check(visit.bearer ?? '');
    else if (visit.isApi && visit.bearer !== null && !visit.member) throw new LoginRequired();
    if (visit.bodyProblem) throw new HttpException('', visit.bodyProblem);

    if (asAdmin(visit.viewer)?.mustEnrol && !OPEN_BEFORE_ENROLLING.test(request.routeOptions.url ?? ''))
      throw new TwoStepsRequired();
    enforceAccess(access, visit.viewer);
    if (couldBeForged && visit.viewer && access !== 'guest' && !this.hasToken(request, visit)) throw new StaleForm();
    if (isWrite(visit) && access !== 'guest') this.checkStanding(visit, context);
    this.admission.checkSwitches(visit, context.getHandler());
    return true;
  }

  private checkStanding({ member }: Visit, context: ExecutionContext): void {
    const exception = this.reflector.getAllAndOverride(WhenSuspended, [context.getHandler(), context.getClass()]);
    if (exception !== 'allowed' && !(exception === 'if banned' && member?.banned)) enforce(canPublish(member));
  }

  /** Browsers send one or both of these headers. Other programs send neither, and cannot be tricked by a page. */
  private isFromAnotherSite({ headers }: FastifyRequest): boolean {
    const { origin, host, 'sec-fetch-site': relation } = headers;
    if (relation && relation !== 'same-origin' && relation !== 'none') return true;
    return origin !== undefined && origin !== this.site.url && origin.replace(/^https?:\/\//, '') !== host;
  }

  private hasToken({ headers }: FastifyRequest, visit: Visit): boolean {
    const sent = [
      visit.fields.get('authenticity_token'),
      visit.query.get('authenticity_token'),
      headers['x-csrf-token'],
    ];
    return sent.some((token) => typeof token === 'string' && this.tokens.isValid(visit, token));
  }
}
