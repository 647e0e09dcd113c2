import { names } from './elements.js';
import type { HtmlRules } from './filter.js';
import type { Attribute, Element } from './tree.js';

const ON_ANY_ELEMENT = names('align class dir lang title');
const ON_CELLS = 'abbr axis colspan height rowspan width';

const ON_ELEMENT: Record<string, ReadonlySet<string>> = {
  a: names('href name'),
  audio: names('loop muted src'),
  blockquote: names('cite'),
  col: names('span width'),
  colgroup: names('span width'),
  details: names('open'),
  hr: names('width'),
  iframe: names('allowfullscreen frameborder height src width'),
  img: names('alt border height src width'),
  ol: names('start type'),
  q: names('cite'),
  source: names('src type'),
  table: names('border summary width'),
  td: names(ON_CELLS),
  th: names(`${ON_CELLS} scope`),
  track: names('default kind label src srclang'),
  ul: names('type'),
  video: names('height loop muted playsinline poster src width'),
};

const PLAYER = { controls: 'controls', crossorigin: 'anonymous', preload: 'metadata' };
const REMOTE = { loading: 'lazy', referrerpolicy: 'no-referrer' };

const FORCED: Record<string, Record<string, string>> = {
  a: { rel: 'nofollow' },
  audio: PLAYER,
  iframe: { ...REMOTE, sandbox: 'allow-scripts allow-same-origin allow-popups' },
  img: REMOTE,
  video: PLAYER,
};

const SWITCHES = names('default loop muted open playsinline');
const LINK_PROTOCOLS = names('http: https: ftp: mailto:');
const RESOURCE_PROTOCOLS = names('http: https:');
const CLASS_NAME = /^[a-z][\w-]+$/i;

export function keptAttributes(node: Element, rules: HtmlRules): Attribute[] {
  const allowed = node.attributes.filter(({ name }) => ON_ANY_ELEMENT.has(name) || ON_ELEMENT[node.name]?.has(name));
  const kept = allowed.flatMap((attribute) => {
    const value = keptValue(node, attribute, rules);
    return value === null ? [] : [{ name: attribute.name, value }];
  });
  return [...kept, ...Object.entries(FORCED[node.name] ?? {}).map(([name, value]) => ({ name, value }))];
}

function keptValue(node: Element, { name, value }: Attribute, rules: HtmlRules): string | null {
  if (SWITCHES.has(name)) return name;
  if (name === 'class') return rules.classes ? classNames(value) : null;
  if (name === 'href' || name === 'cite') return resolve(value, LINK_PROTOCOLS, rules) && value.trim();
  if (name === 'src' && node.name === 'iframe') return frameAddress(value, rules);
  if (name === 'src' || name === 'poster')
    return (value.trim() && resolve(value, RESOURCE_PROTOCOLS, rules)?.href) || null;
  return value;
}

function classNames(value: string): string | null {
  const valid = value.split(/\s+/).filter((name) => CLASS_NAME.test(name));
  return valid.join(' ') || null;
}

function frameAddress(value: string, rules: HtmlRules): string | null {
  const url = resolve(value, RESOURCE_PROTOCOLS, rules);
  if (!url || !rules.media?.frameHosts.includes(url.host)) return null;
  url.protocol = 'https:';
  return url.href;
}

/** `URL` reads an address as browsers do, so no spelling of `javascript:` gets past it. */
function resolve(address: string, protocols: ReadonlySet<string>, { siteUrl }: HtmlRules): URL | null {
  const url = URL.canParse(address.trim(), siteUrl) ? new URL(address.trim(), siteUrl) : null;
  return url && protocols.has(url.protocol) ? url : null;
}
