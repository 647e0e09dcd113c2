export { SafeHtml, safe } from './safe-html.js';
export { Templates } from './templates.js';
