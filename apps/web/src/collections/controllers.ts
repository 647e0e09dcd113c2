import { ChallengeSettingsController } from '../challenges/challenge-settings.controller.js';
import { ChallengeSignUpsController } from '../challenges/challenge-sign-ups.controller.js';
import { ExchangeAssignmentsController } from '../challenges/exchange-assignments.controller.js';
import { MatchingController } from '../challenges/matching.controller.js';
import { OwnChallengesController } from '../challenges/own-challenges.controller.js';
import { PromptsController } from '../challenges/prompts.controller.js';
import { SignUpListsController } from '../challenges/sign-up-lists.controller.js';
import { NominationsController } from '../tagsets/nominations.controller.js';
import { SetTagsController } from '../tagsets/set-tags.controller.js';
import { TagSetsController } from '../tagsets/tag-sets.controller.js';
import { CollectingController } from './collecting.controller.js';
import { CollectionEditingController } from './collection-editing.controller.js';
import { CollectionItemsController } from './collection-items.controller.js';
import { CollectionListsController } from './collection-lists.controller.js';
import { CollectionsController } from './collections.controller.js';
import { OverviewController } from './overview.controller.js';
import { ParticipantsController } from './participants.controller.js';

export const COLLECTION_CONTROLLERS = [
  CollectionListsController,
  CollectionEditingController,
  CollectionsController,
  CollectingController,
  CollectionItemsController,
  OverviewController,
  ParticipantsController,
  ChallengeSettingsController,
  ChallengeSignUpsController,
  SignUpListsController,
  PromptsController,
  MatchingController,
  ExchangeAssignmentsController,
  OwnChallengesController,
  TagSetsController,
  SetTagsController,
  NominationsController,
];
