import { Controller, Get } from '@nestjs/common';
import { STATISTICS, Statistics } from '#archive/counts';
import { type Member, preferencesOf } from '#archive/users';
import { Site } from '#platform/config';
import { isoDate, t } from '#platform/i18n';
import { Access, CurrentVisit, OwnAccount, Page, Reply, type Visit, page, spreadsheet } from '../http/index.js';
import { paths, withQuery } from '../paths.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';
import { DAILY_FIGURES, choicesIn, statisticLabel, statisticsForm } from './statistics.form.js';
import { sorted, statisticsView } from './statistics.view.js';
import { firstDayOf, timelineView } from './timeline.view.js';

@Controller('users/:username')
export class StatisticsController {
  constructor(
    private readonly site: Site,
    private readonly statistics: Statistics,
    private readonly subjects: Subjects,
  ) {}

  @Get('stats')
  @Access('member')
  async show(@OwnAccount() member: Member, @CurrentVisit() { query }: Visit): Promise<Page> {
    const frame = {
      ...subjectView(member, await this.subjects.find(member, member.username), 'statistics'),
      title: t('Statistics'),
      mainClass: 'stats-index dashboard',
      path: paths.userPage(member, 'stats'),
      preferencesPath: paths.userPage(member, 'preferences'),
    };
    if (preferencesOf(member).hideNumbers) return page('statistics/hidden', frame);

    const { subscribers, years } = await this.statistics.overview(member);
    const form = statisticsForm.read(query);
    const choices = choicesIn(form);
    const works = await this.statistics.worksOf(member, choices.year);
    const days = await this.statistics.daysOf(member, { workId: choices.workId, from: firstDayOf(choices.range) });
    return page('statistics/statistics', {
      ...frame,
      ...statisticsView(form, works, { subscribers, years }),
      timeline: timelineView(days, choices),
      worksCsvPath: withQuery(paths.userPage(member, 'stats.csv'), query),
      daysCsvPath: withQuery(paths.userPage(member, 'stats/daily.csv'), query),
    });
  }

  @Get('stats.csv')
  @Access('member')
  async works(@OwnAccount() member: Member, @CurrentVisit() { query }: Visit): Promise<Reply> {
    const choices = choicesIn(statisticsForm.read(query));
    const works = sorted(await this.statistics.worksOf(member, choices.year), choices);
    return spreadsheet('statistics.csv', [
      [t('Title'), t('Fandoms'), t('Address'), t('Updated'), t('Words'), ...STATISTICS.map(statisticLabel)],
      ...works.map((work) => [
        work.title,
        work.fandoms.join(', '),
        this.site.url + paths.work(work),
        isoDate(work.revisedAt),
        work.words,
        ...STATISTICS.map((name) => work[name]),
      ]),
    ]);
  }

  @Get('stats/daily.csv')
  @Access('member')
  async days(@OwnAccount() member: Member, @CurrentVisit() { query }: Visit): Promise<Reply> {
    const { workId, range } = choicesIn(statisticsForm.read(query));
    const days = await this.statistics.daysOf(member, { workId, from: firstDayOf(range) });
    return spreadsheet('statistics-by-day.csv', [
      [t('Day'), ...DAILY_FIGURES.map(statisticLabel)],
      ...days.map((day) => [day.day, ...DAILY_FIGURES.map((name) => day[name])]),
    ]);
  }
}
