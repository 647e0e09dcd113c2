export { MailDelivery } from './mail-delivery.js';
export { type Mail, Outbox } from './outbox.js';
