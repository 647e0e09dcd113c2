import { defineEvent } from '#platform/events';

export const workChanged = defineEvent<{ workId: number }>('work.changed');
/** Recorded in place of `workChanged` when the change takes the work, or its byline, out of someone's sight. */
export const workConcealed = defineEvent<{ workId: number }>('work.concealed');
export const workDeleted = defineEvent<{ workId: number }>('work.deleted');
