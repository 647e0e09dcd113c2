import { AdminTokens } from '#archive/admins';
import { CountIntake, CountsModule, SiteTotals, WorkCounts } from '#archive/counts';
import { DownloadCache } from '#archive/downloads';
import { StagedWorks } from '#archive/importing';
import { AccountDeletion, LeavingModule, Orphaning, WorkPurge } from '#archive/leaving';
import { Scheduling } from '#archive/posting';
import { AccountExpiry, UsersModule } from '#archive/users';
import {
  AccountMail,
  AnnouncementMail,
  CoCreatorMail,
  DeletionCopies,
  NotificationsModule,
  VolunteerMail,
} from '#archive/notifications';
import { Indexer, SearchModule } from '#archive/search';
import { RenamedCreators, WorksModule } from '#archive/works';
import { Refiltering, TagCleanup, TagTallies, WranglingModule } from '#archive/wrangling';
import { openApplication } from '#platform';
import { PageCache } from '#platform/cache';
import { Site } from '#platform/config';
import { type BackgroundWork, Events } from '#platform/events';
import { Flags } from '#platform/flags';
import { MailDelivery } from '#platform/mail';
import { RedisConnections } from '#platform/redis';
import { Submissions } from '#platform/submissions';
import { startHeartbeat } from './heartbeat.js';
import { Pauses } from './pauses.js';
import { Relay } from './relay.js';
import { Repeater } from './repeater.js';

const site = Site.fromEnvironment();
const app = await openApplication(site, [
  UsersModule,
  WorksModule,
  CountsModule,
  WranglingModule,
  LeavingModule,
  SearchModule,
  NotificationsModule,
]);

/** Every class with listeners or schedules is listed here. */
const work = [
  AccountDeletion,
  AccountExpiry,
  AccountMail,
  AdminTokens,
  AnnouncementMail,
  CoCreatorMail,
  CountIntake,
  DeletionCopies,
  DownloadCache,
  Indexer,
  MailDelivery,
  Orphaning,
  PageCache,
  Refiltering,
  RenamedCreators,
  Scheduling,
  SiteTotals,
  StagedWorks,
  Submissions,
  TagCleanup,
  TagTallies,
  VolunteerMail,
  WorkCounts,
  WorkPurge,
].map((type) => app.get<BackgroundWork>(type));

const [redis, flags] = [app.get(RedisConnections), app.get(Flags)];
startHeartbeat(redis);
await redis.connect();
await flags.follow();

const pauses = new Pauses(site, flags);
const relay = new Relay(
  app.get(Events),
  redis,
  pauses,
  work.flatMap(({ listeners = [] }) => listeners),
);
const repeater = new Repeater(pauses, [
  { name: 'relay events', everyMilliseconds: site.settings.events.pollInterval, run: () => relay.relayDue() },
  ...work.flatMap(({ schedules = [] }) => schedules),
]);
repeater.start();

process.once('SIGTERM', () => {
  repeater.stop();
  pauses.stop();
  void relay.close().finally(() => process.exit());
});
process.send?.('ready');
