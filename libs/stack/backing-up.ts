// What the commands for backups need.
export { BACKUP_PROGRAMS, Backups } from './backup/backups.js';
export { BackupKeeper } from './backup/keeper.js';
export { restore } from './backup/restore.js';
export { keyFileOf, readKey, recipientOf } from './backup/sealing.js';
export { readBackupState } from './backup/state.js';
export { placeFrom } from './backup/store.js';
export { momentIn, timeText } from './backup/times.js';
export { type Verdict, verify } from './backup/verify.js';
export { ownServerUrls } from './database/binary-log.js';
