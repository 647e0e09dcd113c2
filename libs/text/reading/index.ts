export { readDocx } from './docx.js';
export { readEpub } from './epub.js';
export { readMarkdown } from './markdown.js';
export { readPlainText } from './plain-text.js';
export { readWebPage } from './web-page.js';
