import { defineEvent } from '#platform/events';

export const workChanged = defineEvent<{ workId: number }>('work.changed');
/** Recorded in place of `workChanged` when the change takes the work, or its byline, out of someone's sight. */
export const workConcealed = defineEvent<{ workId: number }>('work.concealed');
export const workDeleted = defineEvent<{ workId: number; byAdmin?: boolean }>('work.deleted');
/** The works are as they were, but their tags' names or links, or their figures, are not. */
export const worksRefreshed = defineEvent<{ workIds: number[] }>('works.refreshed');
/** It has been posted or revealed, or has gained a gift or a citation: there may be people to tell. */
export const workAnnounced = defineEvent<{ workId: number }>('work.announced');
/** A deleted work's copy is in the mail, or none was due, so its rows can go. */
export const workDiscarded = defineEvent<{ workId: number }>('work.discarded');

export const chapterDeleted = defineEvent<{ chapterId: number }>('chapter.deleted');
