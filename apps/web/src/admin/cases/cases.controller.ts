import { Controller, Get, Post, Put } from '@nestjs/common';
import { ActivityLog, type Admin, AdminAccounts, may } from '#archive/admins';
import {
  CASE_STATES,
  CASE_VIEWS,
  type Case,
  type CaseEntry,
  type Correspondent,
  CaseReading,
  CaseWork,
  QUEUES,
  type Queue,
} from '#archive/cases';
import { Copies, Items, itemNamedBy } from '#archive/moderation';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { choices, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { sectionLinks } from '../../frame/section-links.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  PageNumber,
  QueryText,
  type Reply,
  type Visit,
  idFrom,
  redirect,
  wordFrom,
} from '../../http/index.js';
import { localPath, paths } from '../../paths.js';
import { activityView } from '../activity.view.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, consolePage } from '../console.view.js';
import { factsView, itemName, peopleView, toolsView } from '../moderation/item.view.js';
import { caseMarks, caseRow, caseTitle, correspondentLabel, entryView, queueLabel } from './case.view.js';

const PATH = '/admin/cases';

const caseForm = new FormDefinition({
  text: text('entry[text]', () => t('An answer or a note')),
  recipients: choices('entry[to][]', () => t('An answer goes to')),
  assignee: text('assignee', () => t('Assigned to')),
});
type CaseForm = FormOf<typeof caseForm>;

@Controller(PATH)
export class CasesController {
  constructor(
    private readonly activities: ActivityLog,
    private readonly admins: AdminAccounts,
    private readonly cases: CaseReading,
    private readonly copies: Copies,
    private readonly items: Items,
    private readonly work: CaseWork,
  ) {}

  @Get()
  @Access({ admin: 'open cases' })
  async index(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @QueryText('view') asked: string,
  ): Promise<Page> {
    const view = CASE_VIEWS.find((one) => one === asked) ?? 'open';
    const labels = {
      open: t('Open'),
      mine: t('Mine'),
      unassigned: t('Unassigned'),
      spam: t('May be spam'),
      closed: t('Closed'),
    };
    const links = CASE_VIEWS.map((page) => ({ page, label: labels[page], path: `${PATH}?view=${page}` }));
    return listPage(visit, PATH, {
      title: t('Cases'),
      search: t('Number, title, sender’s email or reported address'),
      views: sectionLinks(t('Kinds of case'), links, searchIn(visit)[0] ? undefined : view),
      found: await this.cases.list(admin, view, ...searchIn(visit)),
      row: caseRow,
      empty: t('There are no such cases. Reports and support requests arrive here.'),
    });
  }

  @Post()
  @Access({ admin: 'handle abuse reports' })
  async open(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const item = itemNamedBy(fields.get('subject'));
    if (!item) throw new NotFound();
    return redirect(paths.case({ id: await this.work.openAbout(admin, item) }), t('The case is open.'));
  }

  @Get(':caseId')
  @Access({ admin: 'open cases' })
  show(@CurrentViewer() admin: Admin, @Id('caseId') id: number, @PageNumber() pageNumber: number): Promise<Page> {
    return this.casePage(admin, id, null, pageNumber);
  }

  @Put(':caseId')
  @Access({ admin: 'open cases' })
  update(@CurrentViewer() admin: Admin, @Id('caseId') id: number, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = caseForm.read(fields);
    const change = async (): Promise<Reply> => {
      if (fields.has('queue')) {
        await this.work.move(admin, id, wordFrom(Object.keys(QUEUES) as Queue[], fields.get('queue')));
        return redirect(PATH, t('The case has been passed on.'));
      }
      if (fields.has('state'))
        await this.work.setState(admin, id, wordFrom(CASE_STATES, fields.get('state')), seenIn(fields));
      else await this.work.assign(admin, id, form.values.assignee ? idFrom(form.values.assignee) : null);
      return redirect(paths.case({ id }), t('The case has been saved.'));
    };
    return attempt(form, change, (refused) => this.casePage(admin, id, refused));
  }

  @Post(':caseId/entries')
  @Access({ admin: 'open cases' })
  @Once()
  write(@CurrentViewer() admin: Admin, @Id('caseId') id: number, @Fields() fields: URLSearchParams): Promise<Reply> {
    const [form, kind] = [caseForm.read(fields), fields.get('as')];
    const write = async (): Promise<Reply> => {
      // Unless a button says to send it, it stays inside.
      if (kind !== 'answer' && kind !== 'last answer') {
        await this.work.addNote(admin, id, form.values);
        return redirect(paths.case({ id }), t('Your note is saved.'));
      }
      await this.work.answer(admin, id, form.values, kind === 'last answer' ? { seenId: seenIn(fields) } : undefined);
      return redirect(paths.case({ id }), t('Your answer is on its way.'));
    };
    return attempt(form, write, (refused) => this.casePage(admin, id, refused));
  }

  @Get(':caseId/seal')
  @Access({ admin: 'remove content under seal' })
  async confirmSeal(@CurrentViewer() admin: Admin, @Id('caseId') id: number): Promise<Page> {
    const found = await this.cases.find(admin, id);
    return askFirst(admin, PATH, {
      title: t('Put every copy under seal?'),
      names: [caseTitle(found)],
      intro: [t('Only the legal team will be able to open them, and to hold or purge them. This cannot be undone.')],
      action: paths.case(found, 'seal'),
      button: t('Yes, seal them'),
      cancelPath: paths.case(found),
    });
  }

  @Post(':caseId/seal')
  @Access({ admin: 'remove content under seal' })
  @Once()
  async seal(@CurrentViewer() admin: Admin, @Id('caseId') id: number): Promise<Reply> {
    await this.work.sealCopies(admin, id);
    return redirect(paths.case({ id }), t('The copies are under seal.'));
  }

  private async casePage(admin: Admin, id: number, sent: CaseForm | null, pageNumber = 1): Promise<Page> {
    const found = await this.cases.find(admin, id);
    const [{ items: entries, hasMore }, people] = [
      await this.cases.entriesOf(found, pageNumber),
      await this.work.correspondentsOf(found),
    ];
    const recipients = awaitingAnswer(people, entries).map(({ key }) => key);
    const form = (sent ?? caseForm.with({ recipients })).changing({ assignee: String(found.adminId ?? '') });
    const colleagues = await this.admins.allowedTo(QUEUES[found.queue]);
    const activities = await this.activities.ofCase(admin, id, found.subject);
    const view = {
      ...form.view,
      ...(await this.subjectView(admin, found)),
      title: caseTitle(found),
      mainClass: 'admin-console wide',
      marks: caseMarks(found),
      path: paths.case(found),
      entries: entries.toReversed().map(entryView),
      seenId: entries[0]?.id,
      earlierPath: hasMore && `${paths.case(found)}?page=${pageNumber + 1}`,
      recipients: people.map((person) => ({ value: person.key, label: correspondentLabel(person) })),
      assignees: [
        { value: '', label: t('Nobody') },
        ...colleagues.map((one) => ({ value: String(one.id), label: one.name })),
      ],
      changes: changesTo(found),
      activities: activities.filter(({ target }) => target !== `case ${id}`).map(activityView),
    };
    return consolePage(admin, PATH, 'admin/cases/case', view, form.status);
  }

  private async subjectView(admin: Admin, { id, subject, path }: Case): Promise<object> {
    const ref = itemNamedBy(subject);
    const item = ref && (await this.items.read(ref));
    if (!ref) return { reportedPath: localPath(path) };
    const accounts = await this.items.accountsBehind(ref, item);
    if (item)
      return {
        facts: { ...factsView(admin, item, id), origin: await this.items.originOf(admin, item) },
        tools: toolsView(admin, item, accounts, id),
      };
    const [values, isSealed] = [{ name: itemName(ref) }, await this.copies.isSealed(subject!)];
    return {
      tools: { people: peopleView(admin, accounts, id) },
      copiesAreClosed: isSealed && !may(admin, 'open sealed copies'),
      sealPath: !isSealed && may(admin, 'remove content under seal') && paths.case({ id }, 'seal'),
      gone: isSealed
        ? t('{name} has been removed under seal.', values)
        : t('{name} has been deleted, is private, or never existed.', values),
    };
  }
}

/** Those who had the last word. A creator who has replied is answered alone, so that no answer is meant for both sides. */
function awaitingAnswer(people: Correspondent[], newestFirst: CaseEntry[]): Correspondent[] {
  const isFromOutside = ({ kind }: CaseEntry): boolean => kind === 'report' || kind === 'reply';
  const last = people.find(({ email }) => email === newestFirst.find(isFromOutside)?.email);
  if (last?.role !== 'sender') return last ? [last] : [];
  return people.filter(
    (person) =>
      person === last ||
      (person.role === 'sender' && newestFirst.find(({ email }) => email === person.email)?.kind === 'report'),
  );
}

function seenIn(fields: URLSearchParams): number | undefined {
  return fields.get('seen') ? idFrom(fields.get('seen')) : undefined;
}

function changesTo({ state, queue }: Case): object[] {
  const other = queue === 'abuse' ? 'support' : 'abuse';
  return [
    state !== 'open' && { name: 'state', value: 'open', label: t('Open the case') },
    state !== 'closed' && { name: 'state', value: 'closed', label: t('Close the case') },
    state === 'open' && { name: 'state', value: 'spam', label: t('Set aside as spam') },
    { name: 'queue', value: other, label: t('Pass to {team}', { team: queueLabel(other) }) },
  ].filter((change) => change !== false);
}
