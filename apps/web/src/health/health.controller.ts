import { Controller, Get } from '@nestjs/common';
import { Database, sql } from '#platform/database';
import { Access } from '../http/index.js';

@Controller('health')
export class HealthController {
  constructor(private readonly db: Database) {}

  /** Passes only if a request can get through every layer to the works. Search and the caches may be down. */
  @Get()
  @Access('anyone')
  async health(): Promise<{ ok: true }> {
    await sql`SELECT id FROM works LIMIT 1`.row(this.db.read);
    return { ok: true };
  }
}
