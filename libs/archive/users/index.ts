export { AccountChanges, DAYS_BETWEEN_RENAMES } from './account-changes.js';
export { MemberTwoSteps } from './member-two-steps.js';
export { AccountExpiry } from './account-expiry.js';
export { MIN_PASSWORD_LENGTH } from './account-fields.js';
export { type HistoryAction, activateAccount, noteInHistory } from './account-history.js';
export { AccountTokens, type TokenPurpose } from './account-tokens.js';
export { Avoidances, MAX_AVOIDED, avoids, isMutedBy, usernameIn } from './avoidances.js';
export { nameList } from './bylines.js';
export { MAX_ICON_KILOBYTES, iconFrom } from './icons.js';
export { InvitationLinks } from './invitation-links.js';
export { Logins } from './logins.js';
export { type PseudChoice, lockAccount, memberWithId, ownPseudId, pseudChoicesOf } from './member-facts.js';
export { type Member, type Viewer, asAdmin, asMember } from './member.js';
export { PasswordResets, ROLES_WITHOUT_RESETS } from './password-resets.js';
export {
  DEFAULT_PREFERENCES,
  type PreferenceValues,
  SWITCHES,
  type SwitchName,
  preferencesFrom,
  prefers,
} from './preference-definitions.js';
export { Preferences, preferencesOf } from './preferences.js';
export { MAX_BIO_LENGTH, type ProfileDetails, Profiles, type PublicUser, type ShownPseud } from './profiles.js';
export { Pseud } from './pseud.entity.js';
export { MAX_PSEUDS, MAX_PSEUD_DESCRIPTION_LENGTH, Pseuds, canDeletePseud } from './pseuds.js';
export { Registration } from './registration.js';
export { ORPHAN_ACCOUNT, ROLES, type Role, hasRole } from './roles.js';
export { type Session, Sessions } from './sessions.js';
export { IS_RESTRICTED, barOn, canPublish, isBlockedEmail, isRestricted, updateBars } from './standing.js';
export { Terms } from './terms.js';
export { Traces } from './traces.js';
export { User } from './user.entity.js';
export {
  accountActivated,
  activationRequested,
  emailChangeRequested,
  namesChanged,
  pseudChanged,
  usernameChanged,
  passwordChanged,
  twoStepsTurnedOff,
  twoStepsTurnedOn,
  passwordResetRequested,
  signUpRepeated,
} from './user.events.js';
export { canManageAccount, canSeeWrangling } from './user.policy.js';
export { UsersModule } from './users.module.js';
export { Viewers } from './viewers.js';
export { AccessTokens, SCOPES, type TokenScope } from './access-tokens.js';
