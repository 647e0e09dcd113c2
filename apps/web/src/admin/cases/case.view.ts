import { type Admin, may } from '#archive/admins';
import type { Case, CaseEntry, Correspondent, Queue } from '#archive/cases';
import { type ItemRef, itemNamedBy, subjectOf } from '#archive/moderation';
import { languageName, t, utcMinute } from '#platform/i18n';
import { paths } from '../../paths.js';
import type { Row } from '../../lists/rows.view.js';
import { itemName } from '../moderation/item.view.js';

const QUEUE_LABELS: Record<Queue, () => string> = { abuse: () => t('Abuse'), support: () => t('Support') };

const DETAILS: Record<string, () => string> = {
  page: () => t('Page'),
  browser: () => t('Browser'),
  skin: () => t('Site skin'),
  version: () => t('Site version'),
};

export function queueLabel(queue: Queue): string {
  return QUEUE_LABELS[queue]();
}

export function caseTitle({ id, title, subject }: Case): string {
  const item = itemNamedBy(subject);
  return `#${id} ${title || (item ? itemName(item) : '')}`;
}

export function caseMarks({ queue, state, awaitsAnswer }: Case): string[] {
  const states = {
    open: awaitsAnswer ? t('Awaits an answer') : t('Open'),
    closed: t('Closed'),
    spam: t('May be spam'),
  };
  return [queueLabel(queue), states[state]];
}

export function caseRow(found: Case): Row {
  const item = itemNamedBy(found.subject);
  return {
    title: caseTitle(found),
    path: paths.case(found),
    marks: caseMarks(found),
    hint: [
      item && itemName(item),
      Number(found.reports) > 1 && t('{count, number} reports', { count: Number(found.reports) }),
      found.assignee ?? t('Unassigned'),
      utcMinute(found.changedAt),
    ],
  };
}

/** For admin/cases/case-link.hbs, on the page of something that can be reported. */
export function caseLinkView(admin: Admin, item: ItemRef | null, found: Case | undefined): object {
  return {
    caseLink: found && {
      label: `${t('Case #{number}', { number: String(found.id) })} (${caseMarks(found)[1]})`,
      path: paths.case(found),
    },
    openCase: item &&
      found?.state !== 'open' &&
      may(admin, 'handle abuse reports') && {
        label: t('Open a case about this'),
        action: '/admin/cases',
        field: 'subject',
        value: subjectOf(item),
      },
  };
}

export function correspondentLabel({ role, email, username }: Correspondent): string {
  return role === 'creator'
    ? t('{name}, who made it', { name: username ?? email })
    : t('{name}, who wrote in', { name: username ? `${username} (${email})` : email });
}

export function entryView(entry: CaseEntry): object {
  const { kind, admin, email, username, summary, text, language, copyId, caseId } = entry;
  const { role, ...details } = JSON.parse(entry.details ?? '{}') as Record<string, string>;
  const person = username ? (role === 'creator' ? username : `${username} (${email})`) : email;
  const names = { admin: admin ?? '', person: person ?? '' };
  const headings = {
    report: t('From {person}', names),
    reply: t('A reply from {person}', names),
    answer: t('{admin} wrote to {person}', names),
    note: t('A note by {admin}, for volunteers only', names),
    change: `${admin}: ${kind === 'change' ? t(summary) : ''} ${kind === 'change' ? text : ''}`,
  };
  return {
    kind,
    heading: headings[kind],
    time: utcMinute(entry.createdAt),
    summary: kind === 'report' && summary,
    text: kind !== 'change' && text,
    language,
    details: [
      ...(kind === 'report' && language ? [`${t('Language')}: ${languageName(language)}`] : []),
      ...Object.entries(details).flatMap(([name, value]) => (value ? `${DETAILS[name]?.()}: ${value}` : [])),
    ],
    copyPath: copyId && paths.case({ id: caseId }, `copies/${copyId}`),
  };
}
