export { EmailBlocklist } from './email-blocklist.js';
export { InvitationGrants, MAX_REQUESTED, grantToAll } from './invitation-grants.js';
export { InvitationQueue } from './invitation-queue.js';
export * from './invitation.mail.js';
export { type Invitation, SignUpInvitations, canBeSent } from './invitations.js';
export { InvitationsModule } from './invitations.module.js';
