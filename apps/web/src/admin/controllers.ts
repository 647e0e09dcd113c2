import { AdminPasswordsController } from './admin-passwords.controller.js';
import { AdminSessionsController } from './admin-sessions.controller.js';
import { CasesController } from './cases/cases.controller.js';
import { CopiesController } from './cases/copies.controller.js';
import { ConsoleController } from './console.controller.js';
import { BANNER_CONTROLLERS } from './content/banners.controller.js';
import { AdminFaqController } from './content/faq.controller.js';
import { AdminNewsController } from './content/news.controller.js';
import { AdminPagesController } from './content/pages.controller.js';
import { AccountCareController } from './members/account-care.controller.js';
import { AccountCorrectionsController } from './members/account-corrections.controller.js';
import { AccountRecordsController } from './members/account-records.controller.js';
import { AccountsController } from './members/accounts.controller.js';
import { DisciplineController } from './members/discipline.controller.js';
import { InvitationQueueController } from './members/invitation-queue.controller.js';
import { AdminInvitationsController } from './members/invitations.controller.js';
import { CorrectionsController } from './moderation/corrections.controller.js';
import { EmailBlocklistController } from './moderation/email-blocklist.controller.js';
import { ItemsController } from './moderation/items.controller.js';
import { ReviewQueuesController } from './moderation/review-queues.controller.js';
import { WavesController } from './moderation/waves.controller.js';
import { SettingsController } from './settings.controller.js';
import { ImportKeysController } from './site/import-keys.controller.js';
import { AdminLanguagesController } from './site/languages.controller.js';
import { LocalesController } from './site/locales.controller.js';
import { LookController } from './site/look.controller.js';
import { PublicSkinsController } from './site/public-skins.controller.js';
import { SkinReviewsController } from './skin-reviews.controller.js';
import { AdminsController } from './staff/admins.controller.js';
import { FirstAdminController } from './staff/first-admin.controller.js';
import { TwoStepsController } from './staff/two-steps.controller.js';
import { JobsController } from './systems/jobs.controller.js';
import { ReindexController } from './systems/reindex.controller.js';
import { ServersController } from './systems/servers.controller.js';
import { SwitchesController } from './systems/switches.controller.js';
import { WranglersController } from './wranglers.controller.js';

export const CONSOLE_CONTROLLERS = [
  AccountCareController,
  AccountCorrectionsController,
  AccountRecordsController,
  AccountsController,
  AdminFaqController,
  AdminInvitationsController,
  AdminLanguagesController,
  AdminNewsController,
  AdminPagesController,
  AdminPasswordsController,
  AdminSessionsController,
  AdminsController,
  ...BANNER_CONTROLLERS,
  CasesController,
  ConsoleController,
  CopiesController,
  CorrectionsController,
  DisciplineController,
  EmailBlocklistController,
  FirstAdminController,
  ImportKeysController,
  InvitationQueueController,
  ItemsController,
  JobsController,
  LocalesController,
  LookController,
  PublicSkinsController,
  ReindexController,
  ReviewQueuesController,
  ServersController,
  SettingsController,
  SkinReviewsController,
  SwitchesController,
  TwoStepsController,
  WavesController,
  WranglersController,
];
