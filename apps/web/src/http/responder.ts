import { randomUUID } from 'node:crypto';
import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Observable, map } from 'rxjs';
import { Site } from '#platform/config';
import { renderInFrame } from '../frame/frame.js';
import { type Cookie, FLASH_COOKIE } from './cookies.js';
import { FormTokens } from './form-tokens.js';
import { type Flash, Page, Redirect, Reply } from './replies.js';
import { visitOf } from './visit.js';

const FLASH_SECONDS = 60;

/** Turns what a controller returned into the response. Anything but a `Reply` is sent as JSON. */
@Injectable()
export class Responder implements NestInterceptor {
  constructor(
    private readonly site: Site,
    private readonly tokens: FormTokens,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const response = context.switchToHttp().getResponse<FastifyReply>();
    return next.handle().pipe(map((result: unknown) => this.prepare(response, result)));
  }

  /** Sets the status and headers, and returns the body. */
  prepare(response: FastifyReply, result: unknown): unknown {
    response.headers({ 'Cache-Control': 'private, no-cache', Vary: 'Cookie' });
    if (this.site.settings.diagnostics.costHeader) this.reportCost(response);
    if (!(result instanceof Reply)) return result;

    response.headers(result.headers);
    for (const cookie of result.cookies) this.setCookie(response, cookie);
    if (result instanceof Redirect) this.redirect(response, result);
    return result instanceof Page ? this.render(response, result) : '';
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
      viewer: visit.viewer,
      url: visit.method === 'GET' ? visit.url : null,
      flash: this.takeFlash(response),
      token: this.tokens.of(visit),
      submissionKey: visit.viewer ? randomUUID() : null,
    });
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
    response.setCookie(name, value, {
      path: '/',
      httpOnly: true,
      sameSite: 'lax',
      secure: this.site.url.startsWith('https:'),
      maxAge: seconds,
    });
  }

  private reportCost(response: FastifyReply): void {
    const urlClass = response.request.headers['x-url-class'];
    response.header('X-Keepsake-Cost', JSON.stringify({ ...visitOf(response.request).cost, urlClass }));
  }
}
