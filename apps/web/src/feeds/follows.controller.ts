import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type FeedFollow, FeedFollows, feedName } from '#archive/outside';
import { AccessTokens, type Member } from '#archive/users';
import { Site } from '#platform/config';
import { Flags } from '#platform/flags';
import { dayText, t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { type Row, rowsView } from '../lists/rows.view.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { secretPage } from '../forms/secret.js';
import { localMinute } from '../frame/dates.js';
import { readingLinks } from '../history/history.view.js';
import { Access, WhenSuspended } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { Once } from '../http/once.interceptor.js';
import { Fields, Id, OwnAccount, QueryText } from '../http/parameters.js';
import { page, Page, redirect, Reply } from '../http/replies.js';
import { paths } from '../paths.js';

const keywords = text('feed[keywords]', () => t('Only entries with these keywords'));
const followForm = new FormDefinition({
  url: text('feed[url]', () => t('Address of a feed, or of its page')),
  keywords,
});
const keywordsForm = new FormDefinition({ keywords });

const keywordsHint = (): string =>
  t('Put commas between them. An entry needs any one, as whole words. Leave this blank for every entry.');

/** The feeds that a member follows on other sites, and the feed of their own Updates. */
@Controller('users/:username')
@WhenSuspended('allowed')
export class FeedFollowsController {
  constructor(
    private readonly flags: Flags,
    private readonly follows: FeedFollows,
    private readonly site: Site,
    private readonly tokens: AccessTokens,
  ) {}

  @Get('feeds')
  @Access('member')
  index(@OwnAccount() member: Member, @QueryText('url') url: string): Promise<Page> {
    return this.show(member, followForm.with({ url }));
  }

  @Post('feeds')
  @Access('member')
  @Feature('outside-feeds')
  @Once()
  follow(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = followForm.read(fields);
    const follow = async (): Promise<Reply> => {
      const { title, wasFollowed } = await this.follows.follow(member, form.values);
      return redirect(
        feedsPath(member),
        wasFollowed
          ? t('You follow “{title}” already. Its keywords are now those that you gave.', { title })
          : t('You follow “{title}”. Its entries are in your Updates.', { title }),
      );
    };
    return attempt(form, follow, (refused) => this.show(member, refused));
  }

  @Get('feeds/:followId/edit')
  @Access('member')
  async edit(@OwnAccount() member: Member, @Id('followId') id: number): Promise<Page> {
    return this.keywordsPage(member, id);
  }

  @Put('feeds/:followId')
  @Access('member')
  update(@OwnAccount() member: Member, @Id('followId') id: number, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = keywordsForm.read(fields);
    const save = async (): Promise<Reply> => {
      await this.follows.setKeywords(member, id, form.values);
      return redirect(feedsPath(member), t('Your keywords are saved.'));
    };
    return attempt(form, save, (refused) => this.keywordsPage(member, id, refused));
  }

  @Delete('feeds/:followId')
  @Access('member')
  async unfollow(@OwnAccount() member: Member, @Id('followId') id: number): Promise<Reply> {
    await this.follows.unfollow(member, id);
    return redirect(feedsPath(member), t('You no longer follow it.'));
  }

  @Post('feed_key')
  @Access('member')
  async renewKey(@OwnAccount() member: Member): Promise<Page> {
    return secretPage({
      title: t('The feed of your Updates'),
      mainClass: 'feeds-key dashboard',
      dashboard: readingLinks(member, 'feeds'),
      secret: `${this.site.url}/updates/feed.atom?key=${await this.tokens.renewFeedKey(member)}`,
      advice: t(
        'Paste it into your feed reader. Whoever has it can see what you follow, until you revoke it or change your password.',
      ),
      backPath: feedsPath(member),
    });
  }

  @Delete('feed_key')
  @Access('member')
  async revokeKey(@OwnAccount() member: Member): Promise<Reply> {
    await this.tokens.revokeFeedKey(member);
    return redirect(feedsPath(member), t('That address no longer works.'));
  }

  private async show(member: Member, form: FormOf<typeof followForm>): Promise<Page> {
    const [path, keyMadeAt] = [feedsPath(member), await this.tokens.feedKeyMadeAt(member)];
    const controls = { url: { required: true, autocomplete: 'url' }, keywords: { hint: keywordsHint() } };
    const view = {
      title: t('Feeds'),
      mainClass: 'feeds-index dashboard',
      dashboard: readingLinks(member, 'feeds'),
      form: this.flags.isOn('outside-feeds') && laidOut({ form, controls, action: path, button: t('Follow') }),
      rows: rowsView(
        (await this.follows.of(member)).map((follow) => followRow(member, follow, this.site.settings.feeds.rings)),
      ),
      key: { path: paths.userPage(member, 'feed_key'), madeOn: keyMadeAt && dayText(keyMadeAt) },
    };
    return page('feeds/follows', view, form.status);
  }

  private async keywordsPage(member: Member, id: number, sent?: FormOf<typeof keywordsForm>): Promise<Page> {
    const follow = (await this.follows.of(member)).find((one) => one.id === id);
    if (!follow) throw new NotFound();
    const form = sent ?? keywordsForm.with({ keywords: follow.keywords });
    const [controls, cancelPath] = [{ keywords: { hint: keywordsHint() } }, feedsPath(member)];
    const view = {
      title: feedName(follow),
      mainClass: 'feeds-edit dashboard',
      dashboard: readingLinks(member, 'feeds'),
      isNarrow: true,
      form: laidOut({ form, controls, action: `${cancelPath}/${id}`, method: 'put', button: t('Save'), cancelPath }),
    };
    return page('forms/page', view, form.status);
  }
}

function feedsPath(member: Member): string {
  return paths.userPage(member, 'feeds');
}

function followRow(member: Member, follow: FeedFollow, periods: number[]): Row {
  const { id, url, ring, problem, failingSince, isPushed } = follow;
  const minutes = Math.ceil((periods[ring ?? 0] ?? periods.at(-1)!) / 60_000);
  const pace =
    minutes < 60
      ? t('Checked every {minutes, plural, one {minute} other {# minutes}}', { minutes })
      : t('Checked every {hours, plural, one {hour} other {# hours}}', { hours: Math.round(minutes / 60) });
  return {
    title: feedName(follow),
    path: url,
    marks: [problem && (ring === null ? t('Gone') : t('Not working'))],
    text:
      problem &&
      t('{problem} It has not been read since {time}.', { problem, time: localMinute(member, failingSince!) }),
    hint: [
      url.replace(/^https?:\/\/|\?.*/g, ''),
      follow.keywords && t('Keywords: {keywords}', { keywords: follow.keywords }),
      ring !== null && (isPushed ? t('Its site sends new entries at once') : pace),
    ],
    links: [{ label: t('Keywords'), path: `${feedsPath(member)}/${id}/edit` }],
    buttons: [{ label: t('Unfollow'), action: `${feedsPath(member)}/${id}`, method: 'delete' }],
  };
}
