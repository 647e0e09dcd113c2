import { type WorkFacts, bylineOf, bylineText } from '#archive/works';
import { plainTextOf } from '#text';

/** A work as the search server holds it. Chapter text is not searched. */
export interface WorkDocument {
  id: number;
  concealments: number;
  restricted: boolean;
  revisedAt: string;
  tagIds: number[];
  title: string;
  creators: string;
  summary: string;
  notes: string[];
  tags: string[];
}

export function documentOf(work: WorkFacts): WorkDocument {
  return {
    id: work.id,
    concealments: work.concealments,
    restricted: work.restricted,
    revisedAt: work.revisedAt.toISOString(),
    tagIds: work.tags.map((tag) => tag.id),
    title: work.title,
    creators: bylineText(bylineOf(work)),
    summary: plainTextOf(work.summary),
    notes: [work.notes, work.endNotes].map(plainTextOf),
    tags: work.tags.map((tag) => tag.name),
  };
}
