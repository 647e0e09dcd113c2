export { validLink } from './epub-attributes.js';
export { pdfPartsOf } from './pdf-parts.js';
export { type Destination, portableText, withoutIllegalXml } from './portable-text.js';
