import type { Viewer } from '#archive/users';
import type { Site } from '#platform/config';
import { currentLanguage, isRightToLeft } from '#platform/i18n';
import type { Flash, Page } from '../http/replies.js';
import { paths } from '../paths.js';
import { templates } from './templates.js';

export interface Visitor {
  viewer: Viewer;
  /** The page's own address, if it can be come back to. */
  url: string | null;
  flash: Flash | null;
  token: string;
  submissionKey: string | null;
}

const ACCOUNT_PAGE = /^\/(?:$|signup|users\/(?:login|logout|password|activate)\b)/;

/** A whole page: its template inside the header and footer. Templates can use `@token`, `@siteName` and `@viewer`. */
export function renderInFrame(
  site: Site,
  { template, view }: Page,
  { viewer, url, flash, token, submissionKey }: Visitor,
): string {
  const shared = {
    token,
    submissionKey,
    viewer,
    siteName: site.settings.site.name,
    mailGoesToFolder: !site.settings.mail.smtp,
  };
  const frame = {
    title: view.title,
    mainClass: view.mainClass,
    dashboard: view.dashboard,
    content: templates.render(template, view, shared),
    flash,
    direction: isRightToLeft(currentLanguage()) ? 'rtl' : 'ltr',
    dashboardPath: viewer && paths.user(viewer),
    loginPath: url && !ACCOUNT_PAGE.test(url) ? paths.logIn(url) : '/users/login',
  };
  return templates.render('frame/frame', frame, shared).toHTML();
}
