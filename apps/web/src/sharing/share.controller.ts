import { Controller, Get } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { aCreatorPrefers, bylineOf, bylineText, canDownloadOrShare, creditText, WorkReading } from '#archive/works';
import { Site } from '#platform/config';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce } from '#platform/rules';
import { safe } from '#platform/templates';
import { plainTextOf, withoutImages } from '#text';
import { templates } from '../frame/templates.js';
import { Access, CurrentViewer, Id, type Page, page } from '../http/index.js';
import { paths } from '../paths.js';
import { statsView, tagGroups } from '../works/work-parts.view.js';

/** Text to paste elsewhere. It says what a blurb says, whoever asks. */
@Controller()
export class ShareController {
  constructor(
    private readonly site: Site,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId/share')
  @Access('anyone')
  async share(@CurrentViewer() viewer: Viewer, @Id('workId') id: number): Promise<Page> {
    const work = await this.works.open<{ hideShare: number }>(
      viewer,
      id,
      sql`${aCreatorPrefers('hideShare')} AS hideShare`,
    );
    enforce(canDownloadOrShare(work));
    if (work.hideShare && !work.viewerIsCreator) throw new Denied(t('Sharing is switched off for this work.'));

    const url = this.site.url + paths.work(work);
    const byline = bylineText(bylineOf(work));
    const words = t('{words, plural, one {# word} other {# words}}', { words: work.wordCount });
    const facts = [
      `${t('Chapters:')} ${statsView(null, work).chapters}`,
      ...tagGroups(work.tags).map(({ label, tags }) => `${label} ${tags.map(({ name }) => name).join(', ')}`),
      ...work.series.map(({ part, title }) => `${t('Part {part} of', { part: String(part) })} ${title}`),
    ];
    const creators = bylineOf(work).creators.map((creator) => ({
      name: creditText(creator),
      url: this.site.url + paths.pseud(creator, creator.pseud),
    }));
    const html = templates.render('sharing/share-text', {
      url,
      title: work.title,
      words,
      byline,
      creators,
      facts,
      summary: safe(withoutImages(work.summary)),
    });
    const plain = [`${work.title} (${words}) ${t('by')} ${byline}`, url, ...facts, plainTextOf(work.summary)]
      .filter(Boolean)
      .join('\n');
    return page('sharing/share', {
      title: t('Share this work'),
      mainClass: 'works-share',
      noIndex: true,
      workTitle: work.title,
      workPath: paths.work(work),
      texts: [
        { id: 'share_link', label: t('Link'), rows: 1, value: url },
        { id: 'share_text', label: t('As plain text'), rows: 8, value: plain },
        { id: 'share_html', label: t('As HTML'), rows: 8, value: html.toHTML().trim() },
      ],
    });
  }
}
