import { Controller, Delete, Get, Post } from '@nestjs/common';
import { type ListedAuthor, OriginalAuthors } from '#archive/opendoors';
import { dayText, t } from '#platform/i18n';
import { type Row, rowsView } from '../lists/rows.view.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { CurrentVisit, Id, pageNumberIn } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { earlierLater } from '../listings/listing.view.js';
import { findForm, wordsToFind } from '../lists/list.view.js';

const PATH = '/opendoors/external_authors';

const refusalForm = new FormDefinition({
  email: text('email', () => t('Address of an author who wants nothing imported')),
});

/** For archivists and Open Doors volunteers: the authors whose works are waiting to be claimed. */
@Controller(PATH)
export class OriginalAuthorsController {
  constructor(private readonly authors: OriginalAuthors) {}

  @Get()
  @Access('member')
  index(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.show(visit, refusalForm.with({}));
  }

  @Post('refusals')
  @Access('member')
  refuse(@CurrentVisit() visit: Visit): Promise<Reply> {
    const form = refusalForm.read(visit.fields);
    const refuse = async (): Promise<Reply> => {
      await this.authors.setRefusesImports(visit.member!, form.values, true);
      return redirect(PATH, t('No more of their works will be imported.'));
    };
    return attempt(form, refuse, (refused) => this.show(visit, refused));
  }

  @Delete('refusals')
  @Access('member')
  allow(@CurrentVisit() visit: Visit): Promise<Reply> {
    return thenBack(visit, PATH, async () => {
      await this.authors.setRefusesImports(visit.member!, refusalForm.read(visit.fields).values, false);
      return t('Their works can be imported again.');
    });
  }

  @Post(':authorId/notice')
  @Access('member')
  notify(@CurrentVisit() visit: Visit, @Id('authorId') id: number): Promise<Reply> {
    return thenBack(visit, PATH, async () => {
      await this.authors.notifyAgain(visit.member!, id);
      return t('They are being told of their works.');
    });
  }

  @Post(':authorId/address')
  @Access('member')
  readdress(@CurrentVisit() visit: Visit, @Id('authorId') id: number): Promise<Reply> {
    return thenBack(visit, PATH, async () => {
      await this.authors.readdress(visit.member!, id, refusalForm.read(visit.fields).values);
      return t('The address is changed. Nothing has been sent to it yet.');
    });
  }

  private async show({ member, query, url, method }: Visit, form: FormOf<typeof refusalForm>): Promise<Page> {
    const [words, pageNumber] = [wordsToFind(query), pageNumberIn(query)];
    const { items, hasMore } = await this.authors.find(member!, words, pageNumber);
    const managesAll = (await this.authors.reachOf(member!)) === 'all';
    const view = {
      title: t('Authors of imported works'),
      mainClass: 'external_authors-index',
      intro: [t('Their works have been imported through the Open Doors API, and are not claimed yet.')],
      form:
        managesAll &&
        laidOut({
          form,
          controls: { email: { type: 'email', required: true } },
          action: `${PATH}/refusals`,
          button: t('Refuse imports'),
        }),
      searchForm: findForm(PATH, t('Name or address'), query),
      rows: rowsView(items.map((author) => rowOf(author, managesAll))).map((row, index) => ({
        ...row,
        form: addressFormOf(items[index]!),
      })),
      more: earlierLater(pageNumber, hasMore, method === 'GET' ? url : PATH),
      empty: words ? t('Nothing matches that.') : t('No author is waiting.'),
    };
    return page('lists/page', view, form.status);
  }
}

function rowOf(
  { id, email, names, works, notifiedAt, refusesMail, refusesImports }: ListedAuthor,
  managesAll: boolean,
): Row {
  return {
    title: names ?? email,
    marks: [refusesMail && t('No email'), refusesImports && t('No imports')],
    hint: [
      email,
      t('{works, plural, one {# work} other {# works}}', { works: Number(works) }),
      notifiedAt && t('Told on {date}', { date: dayText(notifiedAt) }),
    ],
    buttons: [
      Number(works) > 0 &&
        !refusesMail &&
        Date.now() - Number(notifiedAt) > 86_400_000 && {
          label: notifiedAt ? t('Write again') : t('Tell them'),
          action: `${PATH}/${id}/notice`,
        },
      managesAll &&
        refusesImports && {
          label: t('Allow imports'),
          action: `${PATH}/refusals`,
          method: 'delete',
          field: 'email',
          value: email,
        },
    ],
  };
}

function addressFormOf({ id, refusesMail, refusesImports }: ListedAuthor): object | null {
  if (refusesMail || refusesImports) return null;
  const controls = [
    { as: 'text-field', id: `email_${id}`, name: 'email', type: 'email', required: true, label: t('A newer address') },
  ];
  return { action: `${PATH}/${id}/address`, controls, button: t('Change') };
}
