import { names } from '../html/elements.js';

/** What a skin may use. */

const FAMILIES = names(
  'background border column columns flex font list-style margin outline overflow padding text transform transition',
);

const PROPERTIES = names(`
  align-content align-items align-self appearance aspect-ratio backface-visibility block-size bottom box-decoration-break
  box-shadow box-sizing break-after break-before break-inside caption-side clear clip clip-path color content
  counter-increment counter-reset cursor direction display empty-cells filter float gap grid-area grid-auto-columns
  grid-auto-flow grid-auto-rows grid-column grid-row grid-template-areas grid-template-columns grid-template-rows height
  hyphens inline-size inset justify-content justify-items justify-self left letter-spacing line-break line-height
  max-height max-width min-height min-width mix-blend-mode object-fit object-position opacity order orphans
  page-break-after page-break-before page-break-inside perspective perspective-origin pointer-events position quotes resize
  right row-gap ruby-align ruby-position scrollbar-color scrollbar-width tab-size table-layout top unicode-bidi user-select
  vertical-align visibility white-space widows width word-break word-spacing word-wrap writing-mode z-index`);

const WITH_IMAGES = /^(?:background|border|list-style|content)\b/;

export const UNITS = names('deg cm em ex in mm pc pt px s ms rem ch fr vh vw turn');
export const POSITIONS = names('static relative absolute sticky');

const FUNCTIONS = names(`
  rgb rgba hsl hsla linear-gradient radial-gradient conic-gradient repeating-linear-gradient repeating-radial-gradient
  repeating-conic-gradient matrix matrix3d perspective rotate rotate3d rotatex rotatey rotatez scale scale3d scalex scaley
  scalez skew skewx skewy translate translate3d translatex translatey translatez blur brightness contrast drop-shadow
  grayscale hue-rotate invert opacity saturate sepia calc min max clamp minmax repeat rect inset circle ellipse polygon
  cubic-bezier steps counter counters`);

function unprefixed(name: string): string {
  return name.toLowerCase().replace(/^-(?:moz|ms|o|webkit)-/, '');
}

export function isAllowedProperty(name: string): boolean {
  const plain = unprefixed(name);
  const isOfFamily = [...FAMILIES].some((family) => plain === family || plain.startsWith(`${family}-`));
  return /^[a-z-]+$/.test(plain) && (isOfFamily || PROPERTIES.has(plain));
}

export function isAllowedFunction(name: string): boolean {
  return FUNCTIONS.has(unprefixed(name));
}

export function isPosition(property: string): boolean {
  return unprefixed(property) === 'position';
}

export function isAllowedImage(property: string, address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : null;
  return (
    WITH_IMAGES.test(unprefixed(property)) &&
    /^https?:$/.test(url?.protocol ?? '') &&
    /\.(?:jpe?g|png|gif)$/i.test(url!.pathname)
  );
}
