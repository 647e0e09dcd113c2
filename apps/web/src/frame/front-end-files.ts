import { readFileSync, readdirSync } from 'node:fs';
import { type Site, projectPath } from '#platform/config';
import type { FrontEndFiles } from '#stack';
import { securityHeaders } from '../http/security-headers.js';
import { MAX_BODY_BYTES } from '../http/visit.js';
import { plainErrorPage } from './error-pages.js';

/** Joined in this order into site.css. */
const STYLE_SHEETS = ['theme', 'base', 'frame', 'forms', 'listings', 'work', 'userstuff'];

/** What nginx and HAProxy serve by themselves. */
export function frontEndFiles(site: Site): FrontEndFiles {
  const read = (name: string): string => readFileSync(projectPath('apps/web/assets', name), 'utf8');
  const files = readdirSync(projectPath('apps/web/assets'), { withFileTypes: true }).filter((entry) => entry.isFile());
  return {
    assets: {
      ...Object.fromEntries(files.map(({ name }) => [name, read(name)])),
      'site.css': STYLE_SHEETS.map((name) => read(`styles/${name}.css`)).join('\n'),
    },
    errorPages: {
      400: plainErrorPage(site, 400),
      404: plainErrorPage(site, 404),
      413: plainErrorPage(site, 413),
      503: plainErrorPage(site, 503),
    },
    securityHeaders: securityHeaders(site),
    maxBodyBytes: MAX_BODY_BYTES,
  };
}
