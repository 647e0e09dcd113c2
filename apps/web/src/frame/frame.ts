import { crc32 } from 'node:zlib';
import type { Face } from '#archive/settings';
import {
  type Member,
  type Viewer,
  asAdmin,
  asMember,
  canPublish,
  canSeeWrangling,
  preferencesOf,
} from '#archive/users';
import type { Site } from '#platform/config';
import { currentLanguage, locales, t } from '#platform/i18n';
import type { MaintenanceMode } from '#platform/maintenance';
import { safe } from '#platform/templates';
import type { Flash, Page } from '../http/replies.js';
import { paths, withParameter, withoutParameters } from '../paths.js';
import { templates } from './templates.js';

export interface Visitor {
  face: Face;
  viewer: Viewer;
  /** The page's own address, if it can be come back to. */
  url: string | null;
  flash: Flash | null;
  token: string;
  submissionKey: string | null;
  /** Only members are told, since a guest's page is kept. */
  maintenance: MaintenanceMode;
}

const ACCOUNT_PAGE = /^\/(?:$|signup|admin|users\/(?:login|logout|password|activate)\b)/;

const BANNERS: Record<MaintenanceMode, () => string | null> = {
  on: () => t('The archive is closed for maintenance. You can see it because your address is on the safelist.'),
  'read-only': () => t('The archive is read-only for maintenance. You can read, but nothing can be saved just now.'),
  off: () => null,
};

/** A whole page: its template inside the header and footer. Templates can use `@token`, `@siteName` and `@member`. */
export function renderInFrame(
  site: Site,
  { template, view }: Page,
  { face, viewer, url, flash, token, submissionKey, maintenance }: Visitor,
): string {
  const shared = {
    token,
    submissionKey,
    member: asMember(viewer),
    admin: asAdmin(viewer),
    siteName: site.name,
    frameHosts: site.settings.site.frameHosts.join(' '),
    url,
    isAnswerToForm: url === null,
    ...blocklistNotes(asMember(viewer), url),
    mailGoesToFolder: !site.settings.mail.smtp,
  };
  const { siteSkin } = preferencesOf(viewer);
  const standing = canPublish(viewer);
  const frame = {
    standing: !standing.allowed && standing.reason,
    title: view.title,
    mainClass: view.mainClass,
    dashboard: view.dashboard,
    content: templates.render(template, view, shared),
    flash,
    banner: BANNERS[maintenance](),
    otherLocales: locales().filter(({ code, forInterface }) => forInterface && code !== currentLanguage()),
    admin: asAdmin(viewer),
    dashboardPath: shared.member && paths.user(shared.member),
    updatesPath: shared.member && paths.userPage(shared.member, 'updates'),
    wrangles: viewer && canSeeWrangling(viewer).allowed,
    feedPath: view.feedPath,
    noIndex: view.noIndex,
    // A skin that has made the site unusable can still be taken off.
    siteSkinPath: siteSkin && !view.mainClass.startsWith('skins-') && paths.siteSkinSheet(siteSkin),
    loginPath: url && !ACCOUNT_PAGE.test(url) ? paths.logIn(url) : '/users/login',
    ...faceView(face, viewer),
  };
  return withRemoteMediaHeld(templates.render('frame/frame', frame, shared).toHTML());
}

function faceView({ styleSheet, logo, banner, settings }: Face, viewer: Viewer): object {
  const { siteBanner, dismissedBanner } = preferencesOf(viewer);
  const key = `${banner?.id}-${banner?.showing}`;
  return {
    coloursPath: styleSheet && `/look/colours.css?edition=${crc32(styleSheet)}`,
    logoPath: logo && `/look/logo/${logo.logoKey}.webp`,
    footerNote: settings.footerNote,
    announcement: banner &&
      siteBanner &&
      dismissedBanner !== key && { key, style: banner.style, content: safe(banner.content) },
  };
}

function blocklistNotes(member: Member | null, url: string | null): object {
  if (!url || !member || member.blocklist === 'empty') return {};
  if (member.blocklist === 'applied')
    return {
      blocklist: {
        text: t('Your blocklist applies.'),
        action: t('Lift it for one look'),
        path: withParameter(url, 'show_blocked', 'true'),
      },
    };
  return {
    blocklist: {
      text: t('Your blocklist is lifted here.'),
      action: t('Apply it again'),
      path: withoutParameters(url, 'show_blocked'),
    },
    liftedSuffix: '&show_blocked=true',
  };
}

/** A browser would otherwise fetch these as it scans the page, before early.js could honour a reader's wish for none. */
function withRemoteMediaHeld(html: string): string {
  return html.replace(/<img(?= (?:[^>]* )?src="https?:)|(<video\b[^>]*) poster=/g, (_tag, video?: string) =>
    video ? `${video} data-poster=` : '<img loading="lazy"',
  );
}
