import { bylineOf, bylineText } from '#archive/works';
import { listFrom } from '#platform/database';
import { languageName, t } from '#platform/i18n';
import type { RelatedWork } from './related-works.js';

/** What a page or a download says of a related work. */
export interface RelatedNote {
  citationId: number;
  kind: 'inspiration' | 'original' | 'translation' | 'inspired';
  /** Such as "Inspired by". */
  lead: string;
  title: string;
  /** A path on this archive, or the address of an external work. */
  link: string | null;
  byline: string;
  language: string;
}

export interface RelatedColumns {
  cites: string | null;
  citedBy: string | null;
}

const STAND_INS: Partial<Record<RelatedWork['state'], () => string>> = {
  restricted: () => t('a work for members only'),
  unrevealed: () => t('a work that has not been revealed'),
  withheld: () => t('a work that readers cannot see'),
  deleted: () => t('a deleted work'),
};

/** `top` goes with the work's notes, and `end` after its last chapter. */
export function relatedNotesOf({ cites, citedBy }: RelatedColumns): { top: RelatedNote[]; end: RelatedNote[] } {
  const shown = (column: string | null): RelatedWork[] =>
    listFrom<RelatedWork>(column).filter(({ state }) => state !== 'withheld');
  const notes = [
    ...shown(cites).map((work) => noteOn(work, false)),
    ...shown(citedBy).map((work) => noteOn(work, true)),
  ];
  return { top: notes.filter(({ kind }) => kind !== 'inspired'), end: notes.filter(({ kind }) => kind === 'inspired') };
}

export function noteOn(work: RelatedWork, citesOurs: boolean): RelatedNote {
  const { citationId, state, translation } = work;
  const language = work.language ?? '';
  const leads = {
    inspiration: t('Inspired by'),
    original: t('A translation of'),
    translation: language ? t('Translated into {language}:', { language: languageName(language) }) : t('Translated as'),
    inspired: '',
  };
  const kind = citesOurs ? (translation ? 'translation' : 'inspired') : translation ? 'original' : 'inspiration';
  return {
    citationId,
    kind,
    lead: leads[kind],
    title: work.title ?? STAND_INS[state]!(),
    link: work.id ? `/works/${work.id}` : work.url || null,
    byline: work.credits ? bylineText(bylineOf(work)) : work.author,
    language,
  };
}
