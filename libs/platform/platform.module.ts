import { type DynamicModule, type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FragmentCache, PageCache } from '#platform/cache';
import { Site } from '#platform/config';
import { Passwords, Signatures } from '#platform/credentials';
import { Database } from '#platform/database';
import { EventBacklog, Events, JobCounts, Rounds } from '#platform/events';
import { Flags } from '#platform/flags';
import { useLanguage } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { MailQueue, Outbox } from '#platform/mail';
import { Outbound } from '#platform/outbound';
import { RedisConnections } from '#platform/redis';
import { HtmlFields } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { Submissions } from '#platform/submissions';
import { Workshop } from '#platform/workshop';

import 'reflect-metadata';

const services = [
  Database,
  EventBacklog,
  Events,
  Flags,
  FragmentCache,
  HtmlFields,
  JobCounts,
  MailQueue,
  Outbound,
  Outbox,
  PageCache,
  Passwords,
  RedisConnections,
  RequestLimits,
  Rounds,
  SearchServer,
  Signatures,
  Submissions,
  Workshop,
];

/** Makes the site and its servers injectable everywhere. Only MariaDB is connected to before it is needed. */
@Module({})
export class PlatformModule {
  static for(site: Site, imports: Type[]): DynamicModule {
    useLanguage(site);
    const shared = {
      module: class SharedServices {},
      global: true,
      providers: [{ provide: Site, useValue: site }, ...services],
      exports: [Site, ...services],
    };
    return { module: PlatformModule, imports: [shared, ...imports] };
  }
}

/** The given modules with no HTTP server: for the worker, the commands and the tests. */
export function openApplication(site: Site, modules: Type[]): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(PlatformModule.for(site, modules), {
    logger: false,
    abortOnError: false,
  });
}
