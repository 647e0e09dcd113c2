import { createHmac } from 'node:crypto';
import { crc32 } from 'node:zlib';
import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UseInterceptors,
} from '@nestjs/common';
import { type Observable, lastValueFrom, of } from 'rxjs';
import { asAdmin, asMember } from '#archive/users';
import { Site } from '#platform/config';
import { log } from '#platform/logging';
import { Submissions } from '#platform/submissions';
import { Redirect } from './replies.js';
import { type Visit, visitOf } from './visit.js';

/** A member's form carries a key that is new each time it is shown, so a copy can be known for a long while. */
const SECONDS_WITH_KEY = 600;
const SECONDS_WITHOUT_KEY = 3;

/** A double click on this route's form acts once, and both clicks get the same redirect. */
export const Once = (): MethodDecorator => UseInterceptors(OnceInterceptor);

@Injectable()
export class OnceInterceptor implements NestInterceptor {
  constructor(
    private readonly site: Site,
    private readonly submissions: Submissions,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const visit = visitOf(context.switchToHttp().getRequest());
    const hasKey = visit.fields.has('submission_key');
    // A script may well send the same edit twice on purpose, with another between.
    if (!hasKey && visit.method !== 'POST') return next.handle();

    const fingerprint = this.fingerprintOf(visit);
    const earlier = await this.submissions.claim(fingerprint);
    if (earlier) {
      const { location, flash } = JSON.parse(earlier) as Pick<Redirect, 'location' | 'flash'>;
      return of(new Redirect(location, flash));
    }

    let result: unknown;
    try {
      result = await lastValueFrom(next.handle());
      return of(result);
    } finally {
      await this.settle(fingerprint, result, hasKey ? SECONDS_WITH_KEY : SECONDS_WITHOUT_KEY);
    }
  }

  /** A failure here must not make a write that succeeded look as if it had not. */
  private async settle(fingerprint: Buffer, result: unknown, seconds: number): Promise<void> {
    const outcome = result instanceof Redirect && JSON.stringify({ location: result.location, flash: result.flash });
    const settling = outcome
      ? this.submissions.remember(fingerprint, outcome, seconds)
      : this.submissions.release(fingerprint);
    await settling.catch((err: unknown) => log.warn({ err }, 'A submission could not be recorded'));
  }

  /** A form that was kept and sent again differs only in its token and its order, and is still the same form. */
  private fingerprintOf({ viewer, method, url, fields, files }: Visit): Buffer {
    const typed = new URLSearchParams(
      [...fields].filter(([name]) => name !== 'authenticity_token' && name !== '_method'),
    );
    for (const { name, bytes } of files) typed.append('file', `${name} ${crc32(bytes)}`);
    typed.sort();
    return createHmac('sha256', this.site.secrets.signing)
      .update(`submission ${asMember(viewer)?.id ?? asAdmin(viewer)?.name} ${method} ${url} `)
      .update(typed.toString())
      .digest();
  }
}
