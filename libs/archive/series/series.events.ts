import { defineEvent } from '#platform/events';

/** It has lost a work or a creator, or has been edited or deleted. */
export const seriesChanged = defineEvent<{ seriesId: number }>('series.changed');
