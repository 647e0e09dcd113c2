export { BANNER_PLACES, type BannerPlace, Banners, MAX_BANNER_LENGTH } from './banners.js';
export { Faq, type FaqEntry, MAX_ANSWER_LENGTH } from './faq.js';
export { LanguageList, type ListedLanguage } from './language-list.js';
export { LocaleList } from './locale-list.js';
export { SiteLook } from './site-look.js';
export {
  MAX_PAGE_LENGTH,
  STANDARD_PAGES,
  type SitePage,
  SitePages,
  isStandard,
  shippedParagraphs,
  termsChanged,
} from './site-pages.js';
export { SiteModule } from './site.module.js';
