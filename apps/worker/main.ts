import { AccountExpiry, UsersModule } from '#archive/users';
import { AccountMail, NotificationsModule } from '#archive/notifications';
import { SearchModule, WorkIndexer } from '#archive/search';
import { WorkDeletion, WorksModule } from '#archive/works';
import { openApplication } from '#platform';
import { Site } from '#platform/config';
import { type BackgroundWork, Events } from '#platform/events';
import { MailDelivery } from '#platform/mail';
import { RedisConnections } from '#platform/redis';
import { Submissions } from '#platform/submissions';
import { Relay } from './relay.js';
import { Repeater } from './repeater.js';

const site = Site.fromEnvironment();
const app = await openApplication(site, [UsersModule, WorksModule, SearchModule, NotificationsModule]);

/** Every class with listeners or schedules is listed here. */
const work = [AccountExpiry, AccountMail, MailDelivery, Submissions, WorkDeletion, WorkIndexer].map((type) =>
  app.get<BackgroundWork>(type),
);

const relay = new Relay(
  app.get(Events),
  app.get(RedisConnections),
  work.flatMap(({ listeners = [] }) => listeners),
);
const repeater = new Repeater([
  { name: 'relay events', everyMilliseconds: site.settings.events.pollInterval, run: () => relay.relayDue() },
  ...work.flatMap(({ schedules = [] }) => schedules),
]);
repeater.start();

process.once('SIGTERM', () => {
  repeater.stop();
  void relay.close().finally(() => process.exit());
});
process.send?.('ready');
