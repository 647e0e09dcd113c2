import { defineEvent } from '#platform/events';

export const workOrphaned = defineEvent<{ workId: number }>('work.orphaned');
/** The account is being deleted, and there may be more of that to do. */
export const accountLeaving = defineEvent<{ userId: number }>('user.leaving');
