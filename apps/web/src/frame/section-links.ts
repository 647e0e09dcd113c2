export interface SectionLinks {
  label: string;
  links: { label: string; path: string; current: boolean }[];
  /** A second row, for the pages of the current section. */
  within?: SectionLinks;
}

/** A row of links between pages that belong together. `label` names the row for screen readers. */
export function sectionLinks(
  label: string,
  links: { page: string; label: string; path: string }[],
  current: string | undefined,
): SectionLinks {
  return { label, links: links.map(({ page, ...link }) => ({ ...link, current: page === current })) };
}
