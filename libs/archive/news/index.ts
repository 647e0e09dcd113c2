export { NEWS_IS_CLOSED, type NewsPost, NewsReading } from './news-reading.js';
export { MAX_NEWS_LENGTH, NewsWriting, newsDeleted } from './news-writing.js';
export { NewsModule } from './news.module.js';
