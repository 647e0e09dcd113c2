export { BadCss, type CssFault, type SkinKind, cleanCss, withoutEpubFaults } from './clean-css.js';
