import type { Readable } from 'node:stream';
import contentDisposition from 'content-disposition';
import { Denied, Invalid } from '#platform/rules';
import type { SafeHtml } from '#platform/templates';
import { localPath } from '../paths.js';
import type { Cookie } from './cookies.js';
import type { Visit } from './visit.js';

export interface Flash {
  kind: 'notice' | 'error';
  text: string;
  link?: { label: string; path: string };
}

/** What every page's view has, beside its own values. */
export interface PageView {
  /** For the browser's tab. */
  title: string;
  /** The class of `#main`, which skins and other people's programs rely on. */
  mainClass: string;
  /** Links to the pages that belong with this one. */
  dashboard?: object;
  /** A work's skin, which the content security policy lets in by its hash. */
  skin?: SafeHtml | null;
  /** The browser is to load nothing from another site, whatever the page holds. */
  loadsNothingRemote?: boolean;
  /** Asks search engines to leave the page out. */
  noIndex?: boolean;
  [value: string]: unknown;
}

/** A controller returns one of these, and the `Responder` sends it. */
export abstract class Reply {
  readonly cookies: Cookie[] = [];
  readonly headers: Record<string, string> = {};

  withCookie(cookie: Cookie): this {
    this.cookies.push(cookie);
    return this;
  }

  withHeader(name: string, value: string): this {
    this.headers[name] = value;
    return this;
  }

  /** For a page that differs from one guest to the next. */
  forOneVisitor(): this {
    return this.withHeader('Cache-Control', 'no-store');
  }

  /** `reason` names the cause in the metrics. */
  refusedFor(reason: string, retryAfterSeconds: number): this {
    return this.withHeader('X-Keepsake-Refusal', reason).withHeader('Retry-After', String(retryAfterSeconds));
  }

  /** Whether it would do for another guest. */
  get canBeKept(): boolean {
    return this.cookies.length === 0 && this.headers['Cache-Control'] !== 'no-store';
  }
}

export class NotModified extends Reply {}

/** For a work's page that a flag has shed. nginx would take a 503 for an outage, and serve an old copy; this it turns into one. */
export class SwitchedOff extends Reply {
  static readonly status = 462;

  override get canBeKept(): boolean {
    return false;
  }
}

export class Page extends Reply {
  constructor(
    readonly template: string,
    readonly view: PageView,
    readonly status: number,
  ) {
    super();
  }

  override get canBeKept(): boolean {
    return super.canBeKept && this.status === 200;
  }
}

/** Text that is not a page, such as a feed. */
export class Content extends Reply {
  constructor(
    readonly type: string,
    readonly body: string,
    readonly status = 200,
  ) {
    super();
  }
}

/** A picture or a download. */
export class FileReply extends Reply {
  constructor(
    readonly type: string,
    readonly body: Buffer | Readable,
  ) {
    super();
  }

  /** `ascii` is for programs that cannot take the name. */
  savedAs(name: string, ascii = name): this {
    return this.withHeader('Content-Disposition', contentDisposition(name, { fallback: ascii }));
  }
}

export class Redirect extends Reply {
  constructor(
    readonly location: string,
    readonly flash: Flash | null,
  ) {
    super();
  }

  override get canBeKept(): boolean {
    return super.canBeKept && !this.flash;
  }
}

export function page(template: string, view: PageView, status = 200): Page {
  return new Page(template, view, status);
}

/** `notice` is shown once, on the page that the visitor lands on. */
export function redirect(location: string, notice?: string): Redirect {
  return new Redirect(location, notice ? { kind: 'notice', text: notice } : null);
}

export function redirectWithError(location: string, text: string): Redirect {
  return new Redirect(location, { kind: 'error', text });
}

/** For a picture whose address changes with it. */
export function lastingPicture(webp: Buffer): FileReply {
  return new FileReply('image/webp', webp)
    .withHeader('Cache-Control', 'public, max-age=31536000, immutable')
    .withHeader('Vary', 'Accept-Encoding');
}

export function json(value: object, status: number): Content {
  return new Content('application/json', JSON.stringify(value), status);
}

export function plainText(text: string, status = 200): Content {
  return new Content('text/plain', text, status).forOneVisitor();
}

/** For a button that is on many pages. Its form names the one to go back to, which opens at `anchor`. */
export function backTo(
  { fields }: Pick<Visit, 'fields'>,
  otherwise: string,
  notice: string,
  anchor?: string,
): Redirect {
  const back = localPath(fields.get('return_to'));
  return redirect(back ? `${back}${anchor ? `#${anchor}` : ''}` : otherwise, notice);
}

/** For a button among others, whose refusal is best read on the page that it was pressed on. */
export async function thenBack(
  { fields }: Pick<Visit, 'fields'>,
  otherwise: string,
  act: () => Promise<string>,
): Promise<Redirect> {
  const back = localPath(fields.get('return_to')) ?? otherwise;
  try {
    return redirect(back, await act());
  } catch (error) {
    if (error instanceof Denied || error instanceof Invalid) return redirectWithError(back, error.message);
    throw error;
  }
}
