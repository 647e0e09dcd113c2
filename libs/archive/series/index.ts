export { type SeriesCard, seriesCardFor, seriesCardFrom } from './series-cards.js';
export { SeriesCredits } from './series-credits.js';
export { SeriesEditing, type SeriesInput } from './series-editing.js';
export {
  type OpenSeries,
  SERIES_IS_GONE,
  type SeriesFacts,
  SeriesReading,
  canEditSeries,
  seriesCountFor,
  seriesFactsFor,
  seriesIsListedFor,
  seriesWantedBy,
} from './series-reading.js';
export { SeriesWorks } from './series-works.js';
export { seriesChanged } from './series.events.js';
export { SeriesModule } from './series.module.js';
