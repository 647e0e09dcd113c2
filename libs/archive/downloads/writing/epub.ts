import { isRightToLeft } from '#platform/i18n';
import { plainTextOf } from '#text';
import { withoutIllegalXml } from '#text/writing';
import { zipOf } from '#text/zip';
import { type BookPages, templates } from './book-pages.js';

/** EPUB 3, with the older table of contents too, for the e-readers that need it. */
export async function epubOf(pages: BookPages): Promise<Buffer> {
  const { book, view } = pages;
  const sections = pages.sections().map((section, index) => ({
    ...section,
    id: `part${index + 1}`,
    order: index + 1,
    skin: section.work?.skin ? `skin${section.work.id}` : null,
    language: section.work?.language ?? view.language,
  }));
  // In a series, a work's chapters stand under it.
  const contents: ((typeof sections)[number] & { children: object[] })[] = [];
  for (const section of sections) {
    if (book.series && !section.isPreface) contents.at(-1)!.children.push(section);
    else contents.push({ ...section, children: [] });
  }

  const skinned = book.works.filter((work) => work.skin);
  const { withoutEpubFaults } = skinned.length > 0 ? await import('#text/css') : { withoutEpubFaults: String };
  const skins = skinned.map((work) => ({ id: `skin${work.id}`, css: withoutEpubFaults(work.skin) }));

  const [first] = book.works;
  const facts = {
    ...view,
    url: book.url,
    byline: book.byline,
    description: plainTextOf(book.series?.summary ?? first!.summary),
    subjects: [
      ...new Set(book.works.flatMap((work) => work.tagGroups.flatMap(({ tags }) => tags.map(({ name }) => name)))),
    ],
    series: book.series ? null : first!.series[0],
    updatedOn: book.works
      .map((work) => work.updatedOn)
      .sort()
      .at(-1),
    modified: new Date().toISOString().replace(/\.\d+/, ''),
    direction: isRightToLeft(view.language) ? 'rtl' : 'ltr',
    sections,
    contents,
    skins,
  };
  const xml = (name: string, template: string, values: object): { name: string; content: string } => ({
    name,
    content: withoutIllegalXml(templates.render(`epub/${template}`, values).toHTML()),
  });
  return zipOf([
    { name: 'mimetype', content: 'application/epub+zip', compress: false },
    xml('META-INF/container.xml', 'container', {}),
    xml('content.opf', 'package', facts),
    xml('nav.xhtml', 'nav', facts),
    xml('toc.ncx', 'ncx', facts),
    { name: 'book.css', content: pages.styles },
    ...skins.map(({ id, css }) => ({ name: `${id}.css`, content: css })),
    ...sections.map((section) => xml(`${section.id}.xhtml`, 'section', section)),
  ]);
}
