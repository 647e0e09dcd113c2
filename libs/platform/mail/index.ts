export { MailDelivery } from './mail-delivery.js';
export { type Mail, Outbox, mailWithdrawn } from './outbox.js';
