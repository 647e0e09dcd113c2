import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { Site } from '#platform/config';

/** Hashes with argon2id, the library's default. Text is normalised first, since keyboards encode accents differently. */
@Injectable()
export class Passwords {
  constructor(private readonly site: Site) {}

  hash(password: string): Promise<string> {
    const { passwordMemoryKib, passwordPasses } = this.site.settings.accounts;
    return hash(password.normalize('NFKC'), { memoryCost: passwordMemoryKib, timeCost: passwordPasses });
  }

  /** With no stored hash it takes just as long, so that the time does not tell whether an account exists. */
  async matches(password: string, storedHash: string | undefined): Promise<boolean> {
    if (storedHash) return verify(storedHash, password.normalize('NFKC'));
    await this.hash(password);
    return false;
  }
}
