export { MAIL_LANES, type Mail, type MailKind, type MailWriter, defineMail, writes } from './mail.js';
export { PostBox, dkimOf } from './post-box.js';
export { MailQueue } from './mail-queue.js';
export { extentOf } from './smtp-failures.js';
export { MailSender } from './mail-sender.js';
export { Outbox, mailWithdrawn } from './outbox.js';
