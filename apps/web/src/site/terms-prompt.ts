import { t } from '#platform/i18n';
import { type Page, page } from '../http/replies.js';
import { type Visit, isWrite } from '../http/visit.js';
import { paths } from '../paths.js';

/** Someone who will not accept the terms can still read them, ask about them, and leave with all that they made. */
const OPEN_MEANWHILE =
  /^\/(?:tos|content|privacy|support|abuse_reports|admin|orphans|users\/(?:logout|\w+\/(?:export|confirm_delete)))\b/;

/** What stands in for a page until a member has accepted changed terms. A form's answer is let through, since it may hold their text. */
export function termsPromptFor(visit: Visit): Page | null {
  if (isWrite(visit) || OPEN_MEANWHILE.test(visit.url)) return null;
  return page('site/terms-prompt', {
    title: t('The terms have changed'),
    mainClass: 'home-tos_prompt',
    leavePath: paths.userPage(visit.member!, 'export'),
  });
}
