import { createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { hashOf } from './secret-tokens.js';

/** Hashes that only this site can make. `purpose` keeps one made for one use from serving another. */
@Injectable()
export class Signatures {
  constructor(private readonly site: Site) {}

  /** Stands for a value that must be recognised again, and must not be stored. */
  markOf(purpose: string, value: string): Buffer {
    return createHmac('sha256', this.site.secrets.signing).update(`${purpose} ${value}`).digest();
  }

  sign(purpose: string, value: string): string {
    return `${value}.${this.markOf(purpose, value).toString('hex', 0, 16)}`;
  }

  /** The value, or null if the token was not made by `sign`. */
  verify(purpose: string, token: string): string | null {
    const value = token.slice(0, token.lastIndexOf('.'));
    return timingSafeEqual(hashOf(this.sign(purpose, value)), hashOf(token)) ? value : null;
  }
}
