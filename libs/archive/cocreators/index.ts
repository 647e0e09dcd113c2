export { CoCreators, coCreatorAdded } from './co-creators.js';
export { CoCreatorsModule } from './co-creators.module.js';
export { type Invitation, Invitations, coCreatorInvited, invitationCountFor } from './invitations.js';
export { WorkCredits } from './work-credits.js';
