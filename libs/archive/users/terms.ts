import { Injectable } from '@nestjs/common';
import { SiteFace } from '#archive/settings';
import { Database, sql } from '#platform/database';
import type { Member } from './member.js';

@Injectable()
export class Terms {
  constructor(
    private readonly db: Database,
    private readonly face: SiteFace,
  ) {}

  /** They have changed since the member last accepted them. */
  areNewTo(member: Member | null): boolean {
    const { termsFrom } = this.face.now;
    return Boolean(termsFrom && member?.termsAcceptedAt && member.termsAcceptedAt < termsFrom);
  }

  async accept(member: Member): Promise<void> {
    await this.db.transaction((tx) => sql`UPDATE users SET termsAcceptedAt = NOW(3) WHERE id = ${member.id}`.run(tx));
  }
}
