import { PostingFields } from '#archive/posting';
import type { Site } from '#platform/config';
import { HtmlFields } from '#platform/rules';
import { type Source, causeOf } from '../source.js';
import { manuscriptsIn } from './file-kinds.js';
import { type PreparedWork, prepare } from './prepared-work.js';

/** All the slow part of an import: reading the file, dividing it into chapters, and cleaning them. */
export default async function readSource(source: Source, site: Site): Promise<PreparedWork[] | { problem: string }> {
  try {
    const fields = new PostingFields(new HtmlFields(site));
    return (await manuscriptsIn(source)).map((manuscript) => prepare(manuscript, source, fields));
  } catch (error) {
    return { problem: causeOf(error) };
  }
}
