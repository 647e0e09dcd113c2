import { Controller, Get, Headers, Param, Post } from '@nestjs/common';
import { Leases, MAX_FEED_BYTES, Pushes } from '#archive/outside';
import { NotFound } from '#platform/rules';
import { Access } from '../http/access.js';
import { Feature, WhenReadOnly } from '../http/admission.js';
import { CurrentVisit } from '../http/parameters.js';
import { plainText, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';

const MAX_CHALLENGE_LENGTH = 1000;

/** Where other sites' hubs reach us. */
@Controller('websub/callbacks/:token')
export class HubCallbacksController {
  constructor(
    private readonly leases: Leases,
    private readonly pushes: Pushes,
  ) {}

  @Get()
  @Access('anyone')
  @Feature('outside-feeds')
  @WhenReadOnly('refused')
  async verify(@CurrentVisit() { query }: Visit, @Param('token') key: string): Promise<Reply> {
    const field = (name: string): string => query.get(`hub.${name}`) ?? '';
    if (field('challenge').length > MAX_CHALLENGE_LENGTH) throw new NotFound();
    await this.leases.answer(key, { mode: field('mode'), topic: field('topic'), leaseSeconds: field('lease_seconds') });
    return plainText(field('challenge'));
  }

  @Post()
  @Access('guest')
  @Feature('outside-feeds')
  async receive(
    @CurrentVisit() { bytes }: Visit,
    @Param('token') key: string,
    @Headers('content-type') contentType = '',
    @Headers('x-hub-signature') signature = '',
  ): Promise<Reply> {
    if (bytes.length > MAX_FEED_BYTES) return plainText('', 413);
    return plainText('', (await this.pushes.receive(key, { bytes, contentType, signature })) ? 202 : 410);
  }
}
