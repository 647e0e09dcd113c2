export { AccountMail } from './account-mail.js';
export { NotificationsModule } from './notifications.module.js';
export { VolunteerMail } from './volunteer-mail.js';
