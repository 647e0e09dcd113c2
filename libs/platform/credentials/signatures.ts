import { createCipheriv, createHmac, timingSafeEqual } from 'node:crypto';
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

  /** Signs a value and hides it too. The same value always gives the same token. */
  seal(purpose: string, value: string): string {
    const mark = this.markOf(purpose, value).subarray(0, 16);
    return Buffer.concat([mark, this.scramble(mark, Buffer.from(value))]).toString('base64url');
  }

  /** The value, or null if the token was not made by `seal`. */
  unseal(purpose: string, token: string): string | null {
    const bytes = Buffer.from(token, 'base64url');
    if (bytes.length < 16) return null;
    const value = this.scramble(bytes.subarray(0, 16), bytes.subarray(16)).toString();
    return timingSafeEqual(hashOf(this.seal(purpose, value)), hashOf(token)) ? value : null;
  }

  /** In counter mode, doing this twice gives the bytes back. */
  private scramble(mark: Buffer, bytes: Buffer): Buffer {
    return createCipheriv('aes-256-ctr', this.markOf('sealing', 'key'), mark).update(bytes);
  }

  /** The value, or null if the token was not made by `sign`. */
  verify(purpose: string, token: string): string | null {
    const value = token.slice(0, token.lastIndexOf('.'));
    return timingSafeEqual(hashOf(this.sign(purpose, value)), hashOf(token)) ? value : null;
  }
}
