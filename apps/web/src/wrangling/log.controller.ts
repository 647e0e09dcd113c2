import { Controller, Get, Post } from '@nestjs/common';
import { TagLookup } from '#archive/tags';
import { Wrangling, WranglingLog } from '#archive/wrangling';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { sectionLinks } from '../frame/section-links.js';
import {
  Access,
  BeforeId,
  CurrentVisit,
  Id,
  Once,
  type Page,
  Redirect,
  type Visit,
  page,
  redirect,
} from '../http/index.js';
import { localPath, withParameter } from '../paths.js';
import { isConfirmed } from './confirmation.view.js';
import { changeView, wranglingLinks } from './wrangling.view.js';

const LOG_PATH = '/tag_wranglings/log';

@Controller('tag_wranglings/log')
export class LogController {
  constructor(
    private readonly log: WranglingLog,
    private readonly tags: TagLookup,
    private readonly wrangling: Wrangling,
  ) {}

  @Get()
  @Access('wrangler')
  async index(@CurrentVisit() { viewer, query, url }: Visit, @BeforeId() beforeId: number): Promise<Page> {
    const tag = query.get('tag') ? await this.tags.byName(viewer, query.get('tag')!) : null;
    const isMine = query.get('by') === 'me';
    const { changes, nextBefore } = await this.log.page(beforeId, { tagId: tag?.id, by: isMine ? viewer! : undefined });
    const links = [
      { page: 'all', label: t('Everyone’s'), path: LOG_PATH },
      { page: 'mine', label: t('Mine'), path: `${LOG_PATH}?by=me` },
    ];
    return page('wrangling/log', {
      title: tag ? t('The history of {name}', { name: tag.name }) : t('Wrangling log'),
      mainClass: 'tag_wranglings-log',
      dashboard: wranglingLinks('log'),
      tabs: sectionLinks(t('Whose changes'), links, tag ? undefined : isMine ? 'mine' : 'all'),
      canUndo: (await this.wrangling.isOpenTo(viewer!)).allowed,
      changes: changes.map((change) => changeView(change, url)),
      olderPath: nextBefore && withParameter(url, 'before', String(nextBefore)),
    });
  }

  @Post(':changeId/undo')
  @Access('wrangler')
  @Once()
  async undo(@CurrentVisit() { viewer, fields }: Visit, @Id('changeId') changeId: number): Promise<Redirect> {
    const back = localPath(fields.get('back')) ?? LOG_PATH;
    try {
      await this.wrangling.undo(viewer!, isConfirmed(fields), changeId);
      // An undone rename takes the tag's pages back to their old address.
      const mayBeGone = /^\/tags\/|[?&]tag=/.test(back) && (await this.log.wasRename(changeId));
      return redirect(mayBeGone ? LOG_PATH : back, t('Undone.'));
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      return new Redirect(back, { kind: 'error', text: error.message });
    }
  }
}
