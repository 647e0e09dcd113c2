export { AccountMail } from './account-mail.js';
export { AnnouncementMail } from './announcement-mail.js';
export { CoCreatorMail } from './co-creator-mail.js';
export { DeletionCopies } from './deletion-copies.js';
export { NotificationsModule } from './notifications.module.js';
export { VolunteerMail } from './volunteer-mail.js';
