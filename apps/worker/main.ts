import { AdminTokens } from '#archive/admins';
import { ExternalWorks } from '#archive/bookmarks';
import { AutomaticSteps, Challenges, ChallengesModule, Forecasts, Matching } from '#archive/challenges';
import { CollectionUpkeep, Reveals } from '#archive/collections';
import { CommentRemoval } from '#archive/comments';
import { CountIntake, CountsModule, FigureChanges, SiteTotals, WorkCounts } from '#archive/counts';
import { DownloadCache } from '#archive/downloads';
import { FeedsModule, HubChanges, HubDeliveries, HubVerification } from '#archive/feeds';
import { HistoryModule, PendingVisits } from '#archive/history';
import { StagedWorks } from '#archive/importing';
import { InvitationGrants, InvitationQueue } from '#archive/invitations';
import { Kudos } from '#archive/kudos';
import { AccountDeletion, LeavingModule, Orphaning, WorkPurge } from '#archive/leaving';
import { Discipline, SpammerPurge, SpamWorks } from '#archive/moderation';
import {
  AccountMail,
  AnnouncementMail,
  CaseMail,
  ChallengeMail,
  CoCreatorMail,
  CollectionMail,
  CommentMail,
  DeletionCopies,
  InvitationMail,
  KudosMail,
  ModerationMail,
  NotificationsModule,
  OpenDoorsMail,
  SavedSearchMail,
  SubscriptionMail,
  TermsMail,
  VolunteerMail,
} from '#archive/notifications';
import { AuthorChoices, OriginalAuthors } from '#archive/opendoors';
import { FeedChecks, Leases, OutsideFeeds, OutsideModule } from '#archive/outside';
import { Scheduling } from '#archive/posting';
import { Retention, RetentionModule } from '#archive/retention';
import { BookmarkIndexer, Indexer, SavedSearchRuns, SearchModule } from '#archive/search';
import { SiteFace } from '#archive/settings';
import { Subscriptions } from '#archive/subscriptions';
import { TagSets } from '#archive/tagsets';
import { AccountExpiry, UsersModule } from '#archive/users';
import { RenamedCreators, WorksModule } from '#archive/works';
import { Refiltering, TagCleanup, TagTallies, WranglingModule } from '#archive/wrangling';
import { openApplication } from '#platform';
import { PageCache } from '#platform/cache';
import { Site } from '#platform/config';
import { Database, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, EventBacklog, Events, type Schedule } from '#platform/events';
import { Flags } from '#platform/flags';
import { MAIL_LANES, MailQueue, MailSender, type MailWriter } from '#platform/mail';
import { isDiskFull } from '#platform/maintenance';
import { RedisConnections } from '#platform/redis';
import { Submissions } from '#platform/submissions';
import { startHeartbeat } from './heartbeat.js';
import { Leadership } from './leadership.js';
import { Pauses } from './pauses.js';
import { Relay } from './relay.js';
import { Repeater } from './repeater.js';

const site = Site.fromEnvironment();
const app = await openApplication(site, [
  UsersModule,
  WorksModule,
  CountsModule,
  HistoryModule,
  ChallengesModule,
  WranglingModule,
  LeavingModule,
  SearchModule,
  NotificationsModule,
  RetentionModule,
  OutsideModule,
  FeedsModule,
]);

/** Every class with listeners, schedules or mail writers is listed here. */
const work = [
  AccountDeletion,
  AccountExpiry,
  AccountMail,
  AdminTokens,
  AnnouncementMail,
  AuthorChoices,
  AutomaticSteps,
  BookmarkIndexer,
  CaseMail,
  ChallengeMail,
  Challenges,
  CoCreatorMail,
  CollectionMail,
  CollectionUpkeep,
  CommentMail,
  CommentRemoval,
  CountIntake,
  DeletionCopies,
  Discipline,
  DownloadCache,
  ExternalWorks,
  FeedChecks,
  FigureChanges,
  Forecasts,
  HubChanges,
  HubDeliveries,
  HubVerification,
  Indexer,
  InvitationGrants,
  InvitationMail,
  InvitationQueue,
  Kudos,
  KudosMail,
  Leases,
  Matching,
  ModerationMail,
  OpenDoorsMail,
  OriginalAuthors,
  Orphaning,
  OutsideFeeds,
  PageCache,
  PendingVisits,
  Refiltering,
  RenamedCreators,
  Retention,
  Reveals,
  SavedSearchMail,
  SavedSearchRuns,
  Scheduling,
  SiteTotals,
  SpammerPurge,
  SpamWorks,
  StagedWorks,
  Submissions,
  SubscriptionMail,
  Subscriptions,
  TagCleanup,
  TagSets,
  TagTallies,
  TermsMail,
  VolunteerMail,
  WorkCounts,
  WorkPurge,
].map((type) => app.get<BackgroundWork & { writers?: MailWriter[] }>(type));

const [db, redis, flags] = [app.get(Database), app.get(RedisConnections), app.get(Flags)];
// A host without the role still needs a worker for its own files: the logs of counts, and downloads.
const takesJobs = site.isHere('worker');
startHeartbeat(site, redis);
await redis.connect();
await flags.follow();
void app.get(SiteFace).follow();

const pauses = new Pauses(site, flags);
const relay = new Relay(
  app.get(Events),
  app.get(EventBacklog),
  redis,
  pauses,
  takesJobs ? work.flatMap(({ listeners = [] }) => listeners) : [],
  site.settings.events.jobLostAfter,
);
const mail = app.get(MailQueue);
const writers = work.flatMap((part) => part.writers ?? []);
const senders = MAIL_LANES.map(
  (lane) =>
    new MailSender(
      lane,
      mail,
      site,
      writers,
      () => pauses.holdsUp('mail') || (lane === 'bulk' && pauses.holdsUp('mail-bulk')),
    ),
);
const leadership = new Leadership(db, site);
const polling = { runsOn: 'every worker', everyMilliseconds: site.settings.events.pollInterval } as const;
const schedules: Schedule[] = [
  { ...polling, name: 'relay events', run: () => relay.relayDue() },
  { ...polling, name: 'send mail', run: wakeSenders },
  { name: 'forget old receipts', everyMilliseconds: 600_000, run: forgetOldReceipts },
  { name: 'forget old mail', everyMilliseconds: 3_600_000, run: () => mail.forgetOld() },
  ...[...work, ...senders, leadership].flatMap((part) => part.schedules ?? []),
];
const repeater = new Repeater(
  pauses,
  leadership,
  schedules.filter(({ runsOn }) => takesJobs || runsOn === 'every host'),
);
repeater.start();
if (site.isCluster) setInterval(() => void relay.stepAsideIf(isDiskFull(site)).catch(() => {}), 500).unref();

process.once('SIGTERM', () => {
  repeater.stop();
  pauses.stop();
  void Promise.all([relay, ...senders].map((part) => part.close())).finally(() => process.exit());
});
process.send?.('ready');

function forgetOldReceipts(): Promise<void> {
  return deleteInBatches(db, sql`DELETE FROM write_receipts WHERE createdAt < NOW() - INTERVAL 1 HOUR`, 1000);
}

async function wakeSenders(): Promise<void> {
  const lanes = await mail.lanesWithMailDue();
  for (const sender of senders) if (lanes.includes(sender.lane)) sender.wake();
}
