import { Module } from '@nestjs/common';
import { CollectionsModule } from '#archive/collections';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { AssignmentReading } from './assignment-reading.js';
import { Assignments } from './assignments.js';
import { AutomaticSteps } from './automatic-steps.js';
import { Challenges } from './challenges.js';
import { Claims } from './claims.js';
import { Fulfilment } from './fulfilment.js';
import { Forecasts } from './matching/forecasts.js';
import { MatchReading } from './matching/match-reading.js';
import { Matcher } from './matching/matcher.js';
import { Matching } from './matching/matching.js';
import { PromptListings } from './prompt-listings.js';
import { SignUpReading } from './sign-up-reading.js';
import { SignUps } from './sign-ups.js';
import { TypedPrompts } from './typed-prompts.js';

const offered = [
  AssignmentReading,
  Assignments,
  Challenges,
  Claims,
  Fulfilment,
  Matching,
  MatchReading,
  PromptListings,
  SignUpReading,
  SignUps,
];

@Module({
  imports: [UsersModule, WorksModule, CollectionsModule],
  providers: [...offered, AutomaticSteps, Forecasts, Matcher, TypedPrompts],
  exports: offered,
})
export class ChallengesModule {}
