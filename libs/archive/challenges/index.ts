export { type Challenge, type ChallengeDate, HAS_CHALLENGE, STEPS, type ChallengeStep } from './challenge.js';
export * from './challenge.policy.js';
export { ChallengesModule } from './challenges.module.js';
export * from './rules.js';
export { type FilledPrompt, FILLED_PROMPTS, Claims, type ListedClaim } from './claims.js';
export { Challenges } from './challenges.js';
export { Matching, matchingEnded } from './matching/matching.js';
export { Forecasts } from './matching/forecasts.js';
export { AutomaticSteps } from './automatic-steps.js';
export { type Lack, type Troubled, MatchReading } from './matching/match-reading.js';
export {
  AssignmentReading,
  type ListedAssignment,
  type AssignmentPile,
  openAssignmentCountOf,
} from './assignment-reading.js';
export { answeredColumnsFor, type AnsweredColumns, askersOf, type Commitment, Fulfilment } from './fulfilment.js';
export { type PromptOrder, PromptListings, PROMPT_ORDERS, type ListedPrompt } from './prompt-listings.js';
export { SignUps, type SignUpInput } from './sign-ups.js';
export {
  type PromptTag,
  promptName,
  PROMPT_TAGS,
  type PromptContent,
  tagLinesOf,
  type Prompt,
  promptsOf,
} from './prompt.js';
export { SignUpReading, type SignUp, type Entrant, ENTRANTS } from './sign-up-reading.js';
export { type Obstacle, type Obstacles } from './matching/line-up.js';
export { fieldOf } from './sign-up-checks.js';
export { assignmentsSent, giverDefaulted, recipientWithdrew } from './assignments.js';
export { Assignments } from './assignments.js';
export { Arrangement, NOBODY, swapsIn } from './matching/arrangement.js';
export { PAIR_WEIGHT, fitsOf } from './matching/fit.js';
export { type TypedPrompt } from './typed-prompts.js';
