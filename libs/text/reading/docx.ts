import mammoth from 'mammoth';
import { parseDocument } from '../html/parse.js';
import { textFrom } from '../manuscript/decoding.js';
import { manuscriptOfPage } from '../manuscript/html-manuscript.js';
import { type Manuscript, UnreadableFile } from '../manuscript/manuscript.js';
import { type Zip, zipOf } from '../zip/zip.js';
import { HIDDEN_RUN, UPRIGHT, afterMammoth, forMammoth } from './docx-markup.js';
import { type XmlElement, readXml } from './xml.js';

const TEXT_PART = /^word\/(?:document|footnotes|endnotes)/;

const PART = /^(?:word\/(?:_rels\/)?[\w .-]+|_rels\/|\[Content_Types\])\.(?:xml|rels)$/;

const STYLE_MAP = [
  "p[style-name='Title'] => p.title:fresh",
  "p[style-name='center'] => p.center:fresh",
  "p[style-name='right'] => p.right:fresh",
  "p[style-name='quote'] => blockquote > p:fresh",
  'u => u',
];
const STYLE_SHEET = '<style>.center{text-align:center}.right{text-align:right}</style>';

interface Style {
  isItalic: boolean;
  isBold: boolean;
  alignment?: string;
}

/** The parts of mammoth's tree that are changed here. */
interface Part extends Partial<Style> {
  type: string;
  styleId?: string | null;
  styleName?: string | null;
  numbering?: object | null;
  children?: Part[];
}

export async function readDocx(zip: Zip): Promise<Manuscript> {
  const parts = new Map<string, string>();
  for (const name of zip.names.filter((name) => PART.test(name))) parts.set(name, textFrom(await zip.read(name)));
  const styles = readXml(parts.get('word/styles.xml') ?? '');
  const count = (pattern: RegExp): number =>
    [...parts].filter(([name]) => TEXT_PART.test(name)).flatMap(([, xml]) => xml.match(pattern) ?? []).length;

  const buffer = await zipOf(
    [...parts].map(([name, xml]) => ({
      name,
      content: TEXT_PART.test(name) ? forMammoth(xml) : xml,
      compress: false,
    })),
  );
  const styleById = stylesById(styles('style'));
  const options = {
    styleMap: STYLE_MAP,
    includeEmbeddedStyleMap: false,
    ignoreEmptyParagraphs: false,
    transformDocument: (document: Part) => restyled(document, styleById),
    convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
  };
  const { value, messages } = await mammoth
    .convertToHtml({ buffer }, options)
    .catch(() => Promise.reject(new UnreadableFile('damaged')));
  const ignored = messages.flatMap(
    ({ message }) => /unrecognised element was ignored: (w:\w+)/.exec(message)?.[1] ?? [],
  );
  const html = afterMammoth(value).replace(/<img\b[^>]*>| ?<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, '');
  return {
    ...manuscriptOfPage(parseDocument(STYLE_SHEET + html)),
    language: styles('lang')[0]?.attributes['w:val'] ?? '',
    leftOut: {
      pictures: count(/<(?:a:blip|v:imagedata|c:chart)\b/g),
      hidden: count(HIDDEN_RUN),
      comments: count(/<w:commentReference\b/g),
      passages: [...new Set(ignored)].reduce(
        (sum, name) => sum + count(new RegExp(`<${name}\\b[^>]*(?<!/)>(?:(?!</${name}>)[^]){0,2000}?<w:t[ >]`, 'g')),
        0,
      ),
    },
  };
}

/** mammoth reads the formatting on the text itself, and not what a named style gives it. */
function stylesById(styles: XmlElement[]): Map<string | null | undefined, Style> {
  const isOn = (style: XmlElement, name: string): boolean =>
    style.find(name).some(({ attributes }) => !/^(?:0|false|off)$/.test(attributes['w:val'] ?? ''));
  return new Map(
    styles.map((style) => [
      style.attributes['w:styleId'] ?? '',
      { isItalic: isOn(style, 'i'), isBold: isOn(style, 'b'), alignment: style.find('jc')[0]?.attributes['w:val'] },
    ]),
  );
}

function restyled(part: Part, styles: Map<string | null | undefined, Style>, inherited?: Style): Part {
  const style = styles.get(part.styleId);
  if (part.type === 'run') {
    // Where the paragraph and the run both ask for italics, Word sets the run upright.
    const isItalic =
      part.isItalic || (part.styleId !== UPRIGHT && Boolean(style?.isItalic) !== Boolean(inherited?.isItalic));
    return {
      ...part,
      styleId: null,
      styleName: null,
      isItalic,
      isBold: part.isBold || style?.isBold || inherited?.isBold,
    };
  }
  const isText =
    part.type === 'paragraph' && !part.numbering && !/^(?:heading|title)/i.test(part.styleName ?? part.styleId ?? '');
  const children = part.children?.map((child) => restyled(child, styles, isText ? style : inherited));
  if (!isText) return { ...part, children };

  const alignment = (part.alignment ?? style?.alignment ?? '').replace('end', 'right');
  const styleName = /quote/i.test(part.styleName ?? '')
    ? 'quote'
    : /^(?:center|right)$/.test(alignment)
      ? alignment
      : null;
  return { ...part, children, styleId: null, styleName };
}
