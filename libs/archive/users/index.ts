export { AccountExpiry } from './account-expiry.js';
export { MIN_PASSWORD_LENGTH } from './account-fields.js';
export { AccountTokens, type TokenPurpose } from './account-tokens.js';
export { Logins } from './logins.js';
export { type Member, type Viewer, asAdmin, asMember } from './member.js';
export { PasswordResets } from './password-resets.js';
export { MAX_BIO_LENGTH, type ProfileDetails, Profiles, type PublicUser } from './profiles.js';
export { Pseud } from './pseud.entity.js';
export { Registration } from './registration.js';
export { ROLES, type Role } from './roles.js';
export { type Session, Sessions } from './sessions.js';
export { User } from './user.entity.js';
export {
  accountActivated,
  activationRequested,
  passwordChanged,
  passwordResetRequested,
  signUpRepeated,
} from './user.events.js';
export { canManageAccount } from './user.policy.js';
export { UsersModule } from './users.module.js';
export { Viewers } from './viewers.js';
