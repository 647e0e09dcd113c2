/** What mammoth would drop is rewritten as what it keeps. Private-use characters carry markup through it. */

const [RULE, RUBY, READING, RUBY_END] = ['\uf8f0', '\uf8f1', '\uf8f2', '\uf8f3'];

/** The style of a run whose italics are switched off. */
export const UPRIGHT = 'keepsake-upright';

/** Text that Word does not show, such as notes to oneself. */
export const HIDDEN_RUN =
  /<w:r(?: [^>]*)?><w:rPr>(?:(?!<\/w:rPr>)[^]){0,2000}?<w:vanish(?: w:val="(?:1|true|on)")?\s*\/>[^]*?(?:<\/w:r>|$)/g;

export function forMammoth(xml: string): string {
  const rewritten = xml
    // Moved text stands twice in the file: where it was, and where it is.
    .replace(/<w:moveFrom\b[^>]*(?<!\/)>[^]*?(?:<\/w:moveFrom>|$)/g, '')
    .replace(/<\/?w:(?:fldSimple|dir|bdo|moveTo|customXml)\b[^>]*>/g, '')
    .replace(HIDDEN_RUN, '')
    .replace(/<w:cr\s*\/>/g, '<w:br/>')
    .replace(/<w:i w:val="(?:0|false|off)"\s*\/>/g, `<w:rStyle w:val="${UPRIGHT}"/>`)
    .replace(/<w:ruby>[^]*?(?:<\/w:ruby>|$)/g, (ruby) => {
      const [reading = '', base = ''] = ruby.split('<w:rubyBase>').map(wordsIn);
      return textOf(RUBY + base + READING + reading + RUBY_END);
    })
    .replace(
      /<m:(oMathPara|oMath)\b[^>]*(?<!\/)>[^]*?(?:<\/m:\1>|$)/g,
      (formula) => `<w:r>${textOf(wordsIn(formula))}</w:r>`,
    );
  return rewritten
    .split(/(?<=<\/w:p>)/)
    .map((piece) =>
      piece.endsWith('</w:p>') && isRuled(piece) ? `${piece}<w:p><w:r>${textOf(RULE)}</w:r></w:p>` : piece,
    )
    .join('');
}

export function afterMammoth(html: string): string {
  return html
    .replaceAll(`<p>${RULE}</p>`, '<hr>')
    .replaceAll(RUBY, '<ruby>')
    .replaceAll(READING, '<rt>')
    .replaceAll(RUBY_END, '</rt></ruby>');
}

/** Word makes `***` into a paragraph's border, and Google Docs draws its line as a shape. */
function isRuled(paragraph: string): boolean {
  const hasBorder = /<w:pBdr><w:bottom\b(?![^>]*"(?:nil|none)")/.test(paragraph);
  return /\bo:hr="t"/.test(paragraph) || (hasBorder && !/<w:pStyle w:val="(?:Title|Heading)/.test(paragraph));
}

function wordsIn(xml: string): string {
  return [...xml.matchAll(/<[wm]:t(?: [^>]*)?>([^<]*)/g)].map(([, text]) => text).join('');
}

function textOf(words: string): string {
  return `<w:t xml:space="preserve">${words}</w:t>`;
}
