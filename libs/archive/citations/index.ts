export { type CitationInput, Citations } from './citations.js';
export { CitationsModule } from './citations.module.js';
export { type RelatedWork, RelatedWorks, type Relationship, relatedColumnsFor } from './related-works.js';
export { type RelatedColumns, type RelatedNote, noteOn, relatedNotesOf } from './related-notes.js';
