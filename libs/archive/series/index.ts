export { SeriesCredits } from './series-credits.js';
export { SeriesEditing, type SeriesInput } from './series-editing.js';
export { type OpenSeries, type SeriesFacts, SeriesReading, canEditSeries, seriesCountFor } from './series-reading.js';
export { SeriesWorks } from './series-works.js';
export { seriesChanged } from './series.events.js';
export { SeriesModule } from './series.module.js';
