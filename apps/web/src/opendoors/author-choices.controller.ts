import { Controller, Get, Post } from '@nestjs/common';
import { AuthorChoices, describeWaiting, type Fate, FATES, type WaitingWork } from '#archive/opendoors';
import { InvitationLinks, type Member } from '#archive/users';
import { t } from '#platform/i18n';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, type Option, text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';
import { type FormParts, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { Once } from '../http/once.interceptor.js';
import { CurrentMember, CurrentVisit, QueryText, wordFrom } from '../http/parameters.js';
import { page, redirect, redirectWithError, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { paths, withParameter } from '../paths.js';

const PATH = '/imported_works';
const WORKS_SHOWN = 500;

const choiceForm = new FormDefinition({
  key: text('key'),
  upToId: text('up_to'),
  fate: text('fate', () => t('What is to become of them?')),
  refusesMail: checkbox('refuses_mail', () => t('Send me no more email about imports')),
  refusesImports: checkbox('refuses_imports', () => t('Import no more of my works')),
});

const DONE: Record<Fate, () => string> = {
  leave: () => t('Your wishes are saved. Your link still works, should you want to do more.'),
  claim: () => t('The works are yours. Only members can read them until you change that.'),
  orphan_keeping_name: () => t('The works are orphaned, and keep your name.'),
  orphan: () => t('The works are orphaned, and your name is off them.'),
  delete: () => t('The works have been deleted.'),
};

/** Where an author's link leads. Its key is in the query, which keeps it out of nginx's cache. */
@Controller(PATH)
export class AuthorChoicesController {
  constructor(
    private readonly choices: AuthorChoices,
    private readonly invitations: InvitationLinks,
  ) {}

  @Get()
  @Access('anyone')
  async show(@CurrentMember() member: Member | null, @QueryText('key') key: string): Promise<Reply> {
    const author = await this.choices.withKey(key);
    if (!author) return spent();
    const works = await this.choices.worksOf(author);
    const form = choiceForm.with({
      ...author,
      key,
      upToId: String(works.at(-1)?.id ?? 0),
      fate: member ? 'claim' : 'leave',
    });
    const fates: (Option | false)[] = [
      member !== null && {
        value: 'claim',
        label: t('Claim them for my account, {username}', { username: member.username }),
      },
      { value: 'leave', label: t('Leave them as they are, in the archivist’s care') },
      { value: 'orphan_keeping_name', label: t('Orphan them, and keep my name on them') },
      { value: 'orphan', label: t('Orphan them, and take my name off') },
      { value: 'delete', label: t('Delete them') },
    ];
    const controls: FormParts['controls'] = {
      key: { as: 'hidden-field' },
      upToId: { as: 'hidden-field' },
      fate: works.length > 0 && { as: 'choices', single: true, options: fates.filter((fate) => fate !== false) },
      refusesMail: { as: 'checkbox' },
      refusesImports: { as: 'checkbox' },
    };
    return page('forms/page', {
      title: t('Your imported works'),
      mainClass: 'external_authors-claim',
      isNarrow: true,
      noIndex: true,
      names: works.length > 0 && namesOf(works),
      intro: [
        works.length > 0
          ? t(
              'An archivist has copied these from an archive that is closing. They are yours to decide about. To orphan a work is to leave it here for good, with no tie to you.',
            )
          : t('No works are waiting for you.'),
        !member &&
          works.length > 0 &&
          t(
            'To claim them you need an account. One that is made with the address that we wrote to claims them by itself.',
          ),
      ],
      links: !member &&
        works.length > 0 && [
          { label: t('Log in to claim them'), path: paths.logIn(withParameter(PATH, 'key', key)) },
          {
            label: t('Make an account'),
            path: author.invitationId ? this.invitations.pathOf(author.invitationId) : '/signup',
          },
        ],
      form: laidOut({ form, controls, action: PATH, button: t('Go on') }),
    }).forOneVisitor();
  }

  @Post()
  @Access('anyone')
  @Once()
  async choose(@CurrentVisit() { member, fields }: Visit): Promise<Reply> {
    const { key, upToId, fate: typed, ...wishes } = choiceForm.read(fields).values;
    const author = await this.choices.withKey(key);
    if (!author) return spent();
    const [fate, back] = [wordFrom(FATES, typed || 'leave'), withParameter(PATH, 'key', key)];
    const last = /^\d{1,15}$/.test(upToId) ? Number(upToId) : Number.MAX_SAFE_INTEGER;

    if (fate !== 'leave' && fate !== 'claim' && !fields.has('confirmed')) {
      const kept = [...fields].filter(([name]) => !['authenticity_token', 'submission_key'].includes(name));
      return confirmPage({
        title: fate === 'delete' ? t('Delete these works?') : t('Orphan these works?'),
        mainClass: 'external_authors-confirm',
        names: namesOf((await this.choices.worksOf(author)).filter(({ id }) => id <= last)),
        consequence:
          fate === 'delete'
            ? t('This cannot be undone, and deletes them for any co-author too. To keep a copy, claim them first.')
            : t(
                'They stay in the archive for good, with any draft posted, and you can never edit, claim or delete them.',
              ),
        action: PATH,
        hidden: [...kept, ['confirmed', '1'] as const].map(([name, value]) => ({ name, value })),
        button: fate === 'delete' ? t('Yes, delete them') : t('Yes, orphan them'),
        cancelPath: back,
      });
    }
    await this.choices.choose(author, fate, wishes, { member, upToId: last });
    return redirect(fate === 'leave' ? back : fate === 'claim' ? paths.userWorks(member!) : '/', DONE[fate]());
  }
}

function namesOf(works: WaitingWork[]): string[] {
  const more = works.length - WORKS_SHOWN;
  const shown = works.slice(0, WORKS_SHOWN).map(describeWaiting);
  return more > 0 ? [...shown, t('and {more, number} more', { more })] : shown;
}

function spent(): Reply {
  return redirectWithError(
    '/',
    t(
      'That link has been used already, or is not whole. If you made an account with that address, the works are on it.',
    ),
  );
}
