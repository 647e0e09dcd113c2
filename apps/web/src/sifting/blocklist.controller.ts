import { Controller, Delete, Get, Post } from '@nestjs/common';
import { Blocklists } from '#archive/blocklists';
import { displayName } from '#archive/tags';
import type { Member } from '#archive/users';
import { languageName, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { readingLinks } from '../history/history.view.js';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  Page,
  PageNumber,
  Reply,
  type Visit,
  backTo,
  idFrom,
  page,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { languageMenu } from '../search/criteria.view.js';

const blocklistForm = new FormDefinition({
  tags: text('tag_names', () => t('Tags to block')),
  language: text('language_id', () => t('A language to block')),
  workId: text('work_id'),
});

@Controller('users/:username/blocklist')
export class BlocklistController {
  constructor(private readonly blocklists: Blocklists) {}

  @Get()
  @Access('member')
  index(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.show(member, blocklistForm.with({}), pageNumber);
  }

  @Post()
  @Access('member')
  async add(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = blocklistForm.read(visit.fields);
    const { tags, language, workId } = form.values;
    try {
      if (workId) await this.blocklists.addWork(member, idFrom(workId));
      else if (visit.fields.has('language_id')) await this.blocklists.addLanguage(member, language);
      else {
        const unknown = await this.blocklists.addTags(member, tags);
        const problem = t('There is no tag by the names that are left here. Any others have been blocked.');
        if (unknown.length > 0)
          return await this.show(
            member,
            form.changing({ tags: unknown.join(', ') }).refusedBy(new Invalid({ tags: problem })),
            1,
          );
      }
      return backTo(
        visit,
        paths.userPage(member, 'blocklist'),
        t('It is on your blocklist, and is left out of every list. You can undo that under Reading, in Blocklist.'),
      );
    } catch (error) {
      if (workId) throw error;
      return this.show(member, form.refusedBy(error), 1);
    }
  }

  @Delete()
  @Access('member')
  async remove(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    await this.blocklists.remove(member, visit.fields.getAll('entry_id').map(idFrom));
    return backTo(visit, paths.userPage(member, 'blocklist'), t('It has left your blocklist.'));
  }

  private async show(member: Member, form: FormOf<typeof blocklistForm>, pageNumber: number): Promise<Page> {
    const action = paths.userPage(member, 'blocklist');
    const works = await this.blocklists.worksOf(member, pageNumber);
    const view = {
      ...form.view,
      title: t('Blocklist'),
      mainClass: 'blocklist-show dashboard',
      dashboard: readingLinks(member, 'blocklist'),
      action,
      mutedPath: paths.userPage(member, 'muted/users'),
      tags: (await this.blocklists.tagsOf(member)).map(({ id, name, canonicalName }) => ({
        id,
        name: displayName({ name }),
        path: paths.tag({ name }),
        canonicalName,
      })),
      languages: (await this.blocklists.languagesOf(member)).map(({ id, language }) => ({
        id,
        name: languageName(language),
      })),
      languageOptions: languageMenu([]).options.with(0, { value: '', label: '' }),
      works: works.items.map(({ id, workId, title }) => ({
        id,
        name: title ?? t('A work that cannot be shown just now'),
        path: title && paths.work({ id: workId }),
      })),
      pager: pagerFor(works, action),
    };
    return page('sifting/blocklist', view, form.status);
  }
}
