export { given, unique } from './given.js';
export { site } from './site.js';

/** The least that the form for a new work needs. */
export const REQUIRED_WORK_FIELDS = {
  'work[title]': 'The Late Ferry',
  'work[archive_warning_strings][]': 'No Archive Warnings Apply',
  'work[fandom_string]': 'Original Work',
  'work[chapter_attributes][content]': 'The ferry was late again.',
};

/** For a guest's request that must be rendered afresh. */
export const PAST_THE_CACHE = { headers: { cookie: 'keepsake_wrote=1' } };

export function searchPath(words, box = 'query') {
  return `/works/search?${new URLSearchParams({ [`work_search[${box}]`]: words }).toString()}`;
}

export function today() {
  return new Date().toISOString().slice(0, 10);
}
