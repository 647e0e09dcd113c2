/** Which HTML elements the cleaner knows, and what kind each is. */

export function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const KEPT = names(`
  a abbr acronym address b big blockquote br caption center cite code col colgroup dd del details dfn div dl dt em
  figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li ol p pre q rp rt ruby s samp small span strike strong sub
  summary sup table tbody td tfoot th thead tr tt u ul var`);

/** Kept in chapter text alone. */
export const MEDIA = names('audio video source track iframe');

/** These lose their tags, but still end a paragraph. */
export const UNWRAPPED_BLOCKS = names('article aside dialog dir fieldset footer header hgroup main menu nav section');

/** These lose their tags, after their `style` has been read for italics and bold. */
export const UNWRAPPED_INLINES = names('bdi bdo data font label mark nobr time');

/** These lose their tags before parsing, where several would change how the text after them is read. */
export const IGNORED = names(`
  applet area base basefont bgsound blink body button canvas datalist embed form frame frameset head html input keygen
  legend link listing map marquee meta meter object optgroup option output param picture progress rb rtc select slot
  template textarea title wbr`);

/** These lose their content too. */
export const REMOVED = names('math noembed noframes noscript plaintext script style svg xml xmp');

export const HEADINGS = names('h1 h2 h3 h4 h5 h6');

export const BLOCKS: ReadonlySet<string> = new Set([
  ...names(`
    address audio blockquote caption center col colgroup dd details div dl dt figcaption figure hr iframe li ol p pre
    summary table tbody td tfoot th thead tr ul video`),
  ...HEADINGS,
  ...UNWRAPPED_BLOCKS,
]);

export const VOID = names('br col hr img source track');
