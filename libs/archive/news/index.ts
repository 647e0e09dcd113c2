export { NEWS_IS_CLOSED, type NewsPost, NewsReading, type NewsFilter } from './news-reading.js';
export { MAX_NEWS_LENGTH, NewsWriting, newsDeleted, newsSaved } from './news-writing.js';
export { NewsModule } from './news.module.js';
