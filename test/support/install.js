import { installEverything } from '#stack';
import { installSeaweed } from './seaweed.js';

const FOR_PAGES = ['chromium-headless-shell', 'epubcheck', 'feedparser', 'pdftotext'];

/** All that the tests run, at one go. */
export async function installForTests() {
  await Promise.all([installEverything(console.error, [...FOR_PAGES, 'ansible-lint', 'openssl']), installSeaweed()]);
}

// `npm test` runs this file beside its checks, since installing is mostly waiting.
if (process.argv[1] === import.meta.filename) await installForTests();
