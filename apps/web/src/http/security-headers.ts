import { createHash } from 'node:crypto';
import type { Site } from '#platform/config';

/** Scripts and styles are our own files alone. Images, audio, video and listed frames are for authors' use. */
export function contentPolicy(site: Site, workSkin = ''): string {
  const skinHash = workSkin && ` 'sha256-${createHash('sha256').update(workSkin).digest('base64')}'`;
  const frames = site.settings.site.frameHosts.map((host) => `https://${host}`);
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self'${skinHash}`,
    "connect-src 'self'",
    "img-src 'self' https: http:",
    'media-src https: http:',
    `frame-src ${frames.join(' ') || "'none'"}`,
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  return policy.join('; ');
}

/** For the console, which shows what strangers have written. */
export function localContentPolicy(site: Site): string {
  return contentPolicy(site).replace(/img-src [^;]*; media-src [^;]*; frame-src [^;]*/, "img-src 'self'");
}

export function securityHeaders(site: Site): Record<string, string> {
  return {
    'Content-Security-Policy': contentPolicy(site),
    'Referrer-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
    'X-Frame-Options': 'DENY',
    'Cross-Origin-Opener-Policy': 'same-origin',
    ...(site.url.startsWith('https:') && { 'Strict-Transport-Security': 'max-age=31536000' }),
  };
}
