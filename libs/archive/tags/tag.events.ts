import { defineEvent } from '#platform/events';

/** Their state, links or counts have changed, or they are gone. */
export const tagsChanged = defineEvent<{ tagIds: number[] }>('tags.changed');
/** The same, for a large change, which must not hold up small ones. */
export const manyTagsChanged = defineEvent<{ tagIds: number[] }>('tags.manyChanged');

/** They have new names or canonicals, so whatever has them must be indexed again. */
export const tagsRefiled = defineEvent<{ tagIds: number[] }>('tags.refiled');
