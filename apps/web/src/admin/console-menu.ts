import { type Admin, type Permission, may } from '#archive/admins';
import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';

type Label = () => string;

/** Each section's pages, with what it takes to open them. */
const SECTIONS: [Label, [path: string, needs: Permission, Label][]][] = [
  [
    () => t('Console'),
    [
      ['/admin', 'use the console', () => t('Overview')],
      ['/admin/totp', 'use the console', () => t('Two-step login')],
      ['/admin/roles', 'use the console', () => t('Roles')],
      ['/admin/admins', 'manage admins', () => t('Admins')],
      ['/admin/activities', 'read the activity log', () => t('Activity log')],
    ],
  ],
  [
    () => t('Cases'),
    [
      ['/admin/cases', 'open cases', () => t('Cases')],
      ['/admin/seals', 'open sealed copies', () => t('Under seal')],
    ],
  ],
  [
    () => t('Moderation'),
    [
      ['/admin/look_up', 'use the console', () => t('Look up')],
      ['/admin/spam/comments', 'mark spam', () => t('Held comments')],
      ['/admin/spam/waves', 'mark spam', () => t('Spam waves')],
      ['/admin/spam/works', 'mark works as spam', () => t('Suspect works')],
      ['/admin/hidden_works', 'hide works and series', () => t('Hidden works')],
      ['/admin/blocked_emails', 'keep the email blocklist', () => t('Email blocklist')],
    ],
  ],
  [
    () => t('Members'),
    [
      ['/admin/users', 'find and troubleshoot members', () => t('Accounts')],
      ['/admin/wranglers', 'appoint wranglers', () => t('Wranglers')],
      ['/admin/invitations', 'look up invitations', () => t('Invitations')],
      ['/admin/invitation_queue', 'prune the invitation queue', () => t('Queue')],
      ['/admin/invitation_requests', 'send invitations', () => t('Requests')],
    ],
  ],
  [
    () => t('Content'),
    [
      ['/admin/news', 'draft news', () => t('News')],
      ['/admin/pages', 'use the console', () => t('Pages')],
      ['/admin/faq', 'translate the FAQ', () => t('FAQ')],
      ['/admin/banners', 'edit banners', () => t('Banners')],
      ['/admin/notices', 'edit known issues and support notices', () => t('Support notices')],
      ['/admin/news_comments', 'approve, freeze or hide comments on news', () => t('Comments on news')],
    ],
  ],
  [
    () => t('Site'),
    [
      ['/admin/settings', 'use the console', () => t('Settings')],
      ['/admin/look', 'change site settings', () => t('Name and look')],
      ['/admin/languages', 'see languages', () => t('Languages')],
      ['/admin/locales', 'add languages and locales', () => t('Locales')],
      ['/admin/skins', 'approve work skins', () => t('Offered skins')],
      ['/admin/public_skins', 'approve work skins', () => t('Public skins')],
      ['/admin/api_keys', 'manage API keys', () => t('API keys')],
    ],
  ],
  [
    () => t('Systems'),
    [
      ['/admin/systems', 'run the systems', () => t('Servers')],
      ['/admin/systems/traffic', 'run the systems', () => t('Traffic')],
      ['/admin/systems/jobs', 'run the systems', () => t('Jobs and mail')],
      ['/admin/systems/switches', 'run the systems', () => t('Switches')],
      ['/admin/systems/reindex', 'reindex a work or tag', () => t('Reindex')],
    ],
  ],
  [() => t('Wrangling'), [['/tag_wranglings/queue', 'see wrangling', () => t('Wrangling')]]],
];

/** The pages that this admin may open. */
export function consoleLinks(admin: Admin, currentPath: string): SectionLinks {
  const sections = SECTIONS.map(([label, pages]) => ({
    label: label(),
    isCurrent: pages.some(([path]) => path === currentPath),
    links: pages
      .filter(([, needs]) => may(admin, needs))
      .map(([path, , name]) => ({ page: path, path, label: name() })),
  })).filter(({ links }) => links.length > 0);
  const current = sections.find(({ isCurrent }) => isCurrent);
  const tops = sections.map(({ label, links }) => ({ page: label, label, path: links[0]!.path }));
  return {
    ...sectionLinks(t('The admin console'), tops, current?.label),
    within: current && current.links.length > 1 ? sectionLinks(current.label, current.links, currentPath) : undefined,
  };
}
