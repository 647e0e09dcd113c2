import { readFileSync, readdirSync } from 'node:fs';
import { type Face, PLAIN_FACE } from '#archive/settings';
import { type Site, projectPath } from '#platform/config';
import { t } from '#platform/i18n';
import type { FrontEndFiles } from '#stack';
import {
  ADULT_COOKIE,
  FLASH_COOKIE,
  LANGUAGE_COOKIE,
  SESSION_COOKIE,
  WROTE_COOKIE,
  sentName,
} from '../http/cookies.js';
import { MAX_BODY_BYTES, MAX_UPLOAD_BYTES } from '../http/request-body.js';
import { securityHeaders } from '../http/security-headers.js';
import { plainErrorPage } from './error-pages.js';

/** Joined in this order into site.css. */
const STYLE_SHEETS = [
  'theme',
  'base',
  'frame',
  'forms',
  'editor',
  'authoring',
  'listings',
  'filters',
  'tags',
  'volunteers',
  'work',
  'chapters',
  'userstuff',
  'comments',
  'reading',
  'statistics',
  'console',
  'collections',
  'api',
];

/** What nginx and HAProxy serve by themselves. */
export function frontEndFiles(site: Site, face = PLAIN_FACE): FrontEndFiles {
  const read = (name: string): string => readFileSync(projectPath('apps/web/assets', name), 'utf8');
  const files = readdirSync(projectPath('apps/web/assets'), { withFileTypes: true }).filter((entry) => entry.isFile());
  return {
    assets: {
      ...Object.fromEntries(files.map(({ name }) => [name, read(name)])),
      'editor.js': readFileSync(projectPath('dist/editor.js'), 'utf8'),
      'site.css': STYLE_SHEETS.map((name) => read(`styles/${name}.css`)).join('\n'),
    },
    errorPages: errorPagesOf(site, face),
    cookies: {
      session: sentName(site, SESSION_COOKIE),
      flash: FLASH_COOKIE,
      wrote: WROTE_COOKIE,
      adult: ADULT_COOKIE,
      language: LANGUAGE_COOKIE,
    },
    securityHeaders: securityHeaders(site),
    maxBodyBytes: MAX_BODY_BYTES,
    maxUploadBytes: MAX_UPLOAD_BYTES,
  };
}

function errorPagesOf(site: Site, face: Face): FrontEndFiles['errorPages'] {
  const errorPage = (status: number, message?: string): string =>
    plainErrorPage(site, status, message, { ...face, banner: null });
  const tryLater = (cause: string): string =>
    errorPage(
      503,
      `${cause} ${t('If you were sending a form, keep this page open and reload it to send the form again.')}`,
    );
  return {
    'odd-request': errorPage(400),
    blocked: errorPage(403, t('Requests from your network or program are blocked for now, to protect the archive.')),
    'not-found': errorPage(404),
    'too-large': errorPage(413),
    'too-long': errorPage(414, t('That address is too long. If it is a search, go back and use fewer tags or words.')),
    busy: tryLater(t('This part of the archive is too busy to answer. Try again in a moment.')),
    unreachable: tryLater(t('The archive is not answering just now. Try again in a moment.')),
    'switched-off': tryLater(
      t('This page is switched off for a while, so that the rest of the archive can keep going.'),
    ),
    maintenance: tryLater(t('The archive is closed for maintenance, and will be back as soon as it can.')),
  };
}
