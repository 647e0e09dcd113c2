import { randomUUID } from 'node:crypto';
import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Observable, lastValueFrom, of } from 'rxjs';
import { SiteFace } from '#archive/settings';
import { Terms } from '#archive/users';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { maintenanceMode } from '#platform/maintenance';
import { renderInFrame } from '../frame/frame.js';
import { termsPromptFor } from '../site/terms-prompt.js';
import { compressed } from './compression.js';
import { type Cookie, FLASH_COOKIE, sentName } from './cookies.js';
import { FormTokens } from './form-tokens.js';
import { GuestPages } from './guest-pages.js';
import { Content, FileReply, type Flash, NotModified, Page, Redirect, Reply, SwitchedOff } from './replies.js';
import { contentPolicy, localContentPolicy } from './security-headers.js';
import { isWrite, visitOf } from './visit.js';

const FLASH_SECONDS = 60;

/** Turns what a controller returned into the response. Anything but a `Reply` is sent as JSON. */
@Injectable()
export class Responder implements NestInterceptor {
  constructor(
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly guestPages: GuestPages,
    private readonly site: Site,
    private readonly terms: Terms,
    private readonly tokens: FormTokens,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const response = context.switchToHttp().getResponse<FastifyReply>();
    const visit = visitOf(response.request);
    const asked: unknown = await this.db.watch.unlessAway(lastValueFrom(next.handle()));
    const result =
      asked instanceof Page && this.terms.areNewTo(visit.member) ? (termsPromptFor(visit) ?? asked) : asked;
    if (isWrite(visit) && !visit.viewer && !visit.isApi) this.setCookie(response, this.guestPages.cookieAfterWrite());
    if (result instanceof FileReply) {
      this.prepare(response.type(result.type), result);
      return of(result.body);
    }
    if (result instanceof Reply) {
      const body = this.guestPages.offerToCache(response, result, this.prepare(response, result));
      // The browser would put these in the place of the policy that came with its copy, and so shut out the work's skin.
      if (response.statusCode === 304)
        response.removeHeader('Content-Security-Policy').raw.removeHeader('Content-Security-Policy');
      return of(await compressed(response, body));
    }

    this.setCommonHeaders(response);
    return of(result);
  }

  /** Sets the status and headers, and returns the body. */
  prepare(response: FastifyReply, reply: Reply): string {
    this.setCommonHeaders(response);
    response.headers(reply.headers);
    for (const cookie of reply.cookies) this.setCookie(response, cookie);
    if (reply instanceof Redirect) this.redirect(response, reply);
    if (reply instanceof NotModified) response.status(304);
    if (reply instanceof SwitchedOff) response.status(SwitchedOff.status);
    if (reply instanceof Content) {
      response.status(reply.status).type(`${reply.type}; charset=utf-8`);
      return reply.body;
    }
    return reply instanceof Page ? this.render(response, reply) : '';
  }

  private setCommonHeaders(response: FastifyReply): void {
    const { cost, isApi } = visitOf(response.request);
    // nginx passes the usage to the metrics, and hides it from the visitor.
    const usage = [cost.sql, cost.search, cost.fragmentsAsked, cost.fragmentsFound].join(' ');
    response.headers({
      'Cache-Control': 'private, no-cache',
      Vary: isApi ? 'Authorization' : 'Cookie',
      'X-Keepsake-Usage': usage,
    });
    if (this.site.settings.diagnostics.costHeader) this.reportCost(response);
  }

  private redirect(response: FastifyReply, { location, flash }: Redirect): void {
    if (flash)
      this.setCookie(response, {
        name: FLASH_COOKIE,
        value: response.signCookie(JSON.stringify(flash)),
        seconds: FLASH_SECONDS,
      });
    // After a 302, a client that really sent DELETE or PUT would send it again to the new address.
    const visit = visitOf(response.request);
    const keepsMethod = !['GET', 'HEAD', 'POST'].includes(visit.method) && !visit.fields.has('_method');
    response.status(keepsMethod ? 303 : 302).header('Location', location);
  }

  private render(response: FastifyReply, page: Page): string {
    const visit = visitOf(response.request);
    const html = renderInFrame(this.site, page, {
      face: this.face.now,
      viewer: visit.viewer,
      url: isWrite(visit) ? null : visit.url,
      flash: this.takeFlash(response),
      token: this.tokens.of(visit),
      submissionKey: visit.viewer ? randomUUID() : null,
      maintenance: visit.viewer ? maintenanceMode(this.site.folder) : 'off',
    });
    if (page.view.skin) response.header('Content-Security-Policy', contentPolicy(this.site, page.view.skin.toHTML()));
    if (page.view.loadsNothingRemote)
      response.headers({ 'Content-Security-Policy': localContentPolicy(this.site), 'X-DNS-Prefetch-Control': 'off' });
    response.status(page.status).type('text/html; charset=utf-8');
    return html;
  }

  private takeFlash(response: FastifyReply): Flash | null {
    const cookie = response.request.cookies?.[FLASH_COOKIE];
    if (!cookie) return null;
    this.setCookie(response, { name: FLASH_COOKIE, value: '', seconds: 0 });
    const { value } = response.unsignCookie(cookie);
    return value ? (JSON.parse(value) as Flash) : null;
  }

  private setCookie(response: FastifyReply, { name, value, seconds }: Cookie): void {
    response.setCookie(sentName(this.site, name), value, {
      path: '/',
      httpOnly: true,
      sameSite: 'lax',
      secure: this.site.url.startsWith('https:'),
      maxAge: seconds,
    });
  }

  private reportCost(response: FastifyReply): void {
    const { sql, memcached, search } = visitOf(response.request).cost;
    const urlClass = response.request.headers['x-url-class'];
    response.header(
      'X-Keepsake-Cost',
      JSON.stringify({ sql, memcached, search, urlClass, port: response.request.socket.localPort }),
    );
  }
}
