import { defineEvent } from '#platform/events';

/** It has gained or lost a work, or lost a creator, or has been edited or deleted. */
export const seriesChanged = defineEvent<{ seriesId: number }>('series.changed');
