import { IGNORED, KEPT, MEDIA, REMOVED, UNWRAPPED_BLOCKS, UNWRAPPED_INLINES, names } from './elements.js';

const PARSED = new Set([...KEPT, ...MEDIA, ...UNWRAPPED_BLOCKS, ...UNWRAPPED_INLINES]);
const OFFICE_TAG = /^(?:[movwx]|st\d):\w+$/;
const SWALLOWS_TEXT = names('audio iframe video');
const MAX_ATTRIBUTES = 40;

/** Any other word without a value means prose, as in `<I can hear you>`. */
const VALUELESS_ATTRIBUTES = names(`
  allowfullscreen alt async autofocus autoplay border checked class clear compact contenteditable controls crossorigin
  default defer disabled download hidden ismap itemscope loop mozallowfullscreen multiple muted noshade nowrap open
  playsinline readonly required reversed sandbox seamless selected style title webkitallowfullscreen`);

const TAG_START = /<(\/?)([a-z][\w:-]*)/iy;
const TAG_END = /\s*(?:\/\s*)?>/y;
const BEFORE_SOURCE = /\s*(?=<(?:source|track)\b)/iy;
const DECLARATION = /<(?:!doctype\b|\?xml\b|!\[(?:if|endif)\b)[^<>]*>/iy;
const ATTRIBUTE_NAME = /\s*([a-z_][\w:.-]*)(\s*=\s*)?/iy;

/** Tried in order. Word processors curl the quotes around a value, often only one of the two. */
const ATTRIBUTE_VALUES = [
  /"([^"<>]*)"(?=[\s/>]|[\w-]+=)/y,
  /'([^'<>]*)'(?=[\s/>]|[\w-]+=)/y,
  /["“”„]([^"“”<>]*)["“”](?=[\s/>])/y,
  /['‘’]([^'‘’<>]*)['‘’](?=[\s/>])/y,
  /"([^"]*)"(?=[\s/>])/y,
  /'([^']*)'(?=[\s/>])/y,
  /([^\s"'<>][^\s<>]*|(?=>))/y,
];

/**
 * Decides for each `<` whether it starts a tag, and escapes it if not. A browser would take `<Can you hear me?>` for a
 * tag and lose the words. What comes out has only well-formed tags of elements that the later steps know.
 */
export function separateTagsFromText(input: string): string {
  return new Scanner(input).scan();
}

class Scanner {
  private position = 0;
  private readonly absent = new Set<string>();

  constructor(private readonly input: string) {}

  scan(): string {
    const output: string[] = [];
    for (let start; (start = this.input.indexOf('<', this.position)) !== -1;) {
      output.push(this.input.slice(this.position, start));
      this.position = start;
      const markup = this.readMarkup();
      if (markup === null) this.position = start + 1;
      output.push(markup ?? '&lt;');
    }
    return output.join('') + this.input.slice(this.position);
  }

  /** What to give the parser for the markup here, or null if this is text. */
  private readMarkup(): string | null {
    if (this.input.startsWith('<!--', this.position)) return this.skipPast('-->') ? '' : null;
    if (this.read(DECLARATION)) return '';

    const [, slash, typedName] = this.read(TAG_START) ?? [];
    const name = typedName?.toLowerCase();
    if (!name || !isHtmlElement(name)) return null;
    const attributes = this.readAttributes();
    const end = this.read(TAG_END);
    if (attributes === null || !end) return null;

    if (slash) return PARSED.has(name) ? `</${name}>` : '';
    const closesItself = end[0].includes('/');
    if (REMOVED.has(name)) return closesItself || this.skipPast(`</${name}\\s*>`) ? '' : null;
    if (!PARSED.has(name)) return '';

    const tag = `<${name}${attributes}>`;
    const isAnchor = name === 'a' && !/ href=/i.test(attributes);
    return isAnchor || SWALLOWS_TEXT.has(name) ? this.keptFromSwallowing(tag, name, closesItself) : tag;
  }

  /** Left open, a player or a frame would hide the rest of the chapter, and an anchor would make one paragraph of it. */
  private keptFromSwallowing(tag: string, name: string, closesItself: boolean): string {
    const contentStart = this.position;
    const isClosed = !closesItself && this.read(new RegExp(`<(/?)${name}(?:\\s*>|\\s)`, 'gi'))?.[1] === '/';
    if (name === 'iframe' && isClosed) return `${tag}</iframe>`;
    this.position = contentStart;
    return isClosed ? tag : `${tag}${this.readSources()}</${name}>`;
  }

  private readSources(): string {
    let sources = '';
    for (;;) {
      const start = this.position;
      const source = this.read(BEFORE_SOURCE) && this.readMarkup();
      if (!source) {
        this.position = start;
        return sources;
      }
      sources += source;
    }
  }

  private readAttributes(): string | null {
    let attributes = '';
    for (let count = 0; count < MAX_ATTRIBUTES; count++) {
      const [, name, equals] = this.read(ATTRIBUTE_NAME) ?? [];
      if (!name) break;
      const value = equals ? this.readValue() : mayLackValue(name.toLowerCase()) ? '' : null;
      if (value === null) return null;
      attributes += ` ${name}="${value.replaceAll('"', '&quot;')}"`;
    }
    return attributes;
  }

  private readValue(): string | null {
    for (const form of ATTRIBUTE_VALUES) {
      const match = this.read(form);
      if (match) return match[1] ?? '';
    }
    return null;
  }

  private read(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.input);
    if (match) this.position = pattern.lastIndex;
    return match;
  }

  /** A failed search is remembered, so that a thousand unclosed comments do not cost a thousand searches. */
  private skipPast(closer: string): boolean {
    if (!this.absent.has(closer) && this.read(new RegExp(closer, 'gi'))) return true;
    this.absent.add(closer);
    return false;
  }
}

function isHtmlElement(name: string): boolean {
  return PARSED.has(name) || IGNORED.has(name) || REMOVED.has(name) || OFFICE_TAG.test(name);
}

function mayLackValue(attribute: string): boolean {
  return VALUELESS_ATTRIBUTES.has(attribute) || attribute.startsWith('data-');
}
