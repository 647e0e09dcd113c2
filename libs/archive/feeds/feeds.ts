import { Injectable } from '@nestjs/common';
import { Updates } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { Site } from '#platform/config';
import { hashOf } from '#platform/credentials';
import { Flags } from '#platform/flags';
import { inLanguage, t } from '#platform/i18n';
import { writeAtom } from '#text/feeds';
import { FeedEntries, newestOf } from './feed-entries.js';
import { type FeedSubject, type Topic, Topics } from './topics.js';

export const ATOM_TYPE = 'application/atom+xml';
export const HUB_PATH = '/websub';

/** A busy Updates page must not outrun a reader that looks once a day. */
const UPDATES_SIZE = 50;

export interface WrittenFeed {
  /** The same for every spelling of its address. */
  id: string;
  xml: string;
  digest: Buffer;
  /** The Link header, which names the hub. */
  links?: string;
}

/** Writes Atom, in the site's own language whoever asks. */
@Injectable()
export class Feeds {
  constructor(
    private readonly entries: FeedEntries,
    private readonly flags: Flags,
    private readonly site: Site,
    private readonly topics: Topics,
    private readonly updates: Updates,
  ) {}

  of(topic: Topic): Promise<WrittenFeed & { subject: FeedSubject; links: string }> {
    return inSiteLanguage(async () => {
      if (topic.kind === 'search') this.flags.require('work-search');
      const open = await this.topics.open(topic);
      const [selfUrl, hubUrl] = [
        this.site.url + open.path,
        this.flags.isOn('hub') ? this.site.url + HUB_PATH : undefined,
      ];
      const links = [hubUrl && `<${hubUrl}>; rel="hub"`, `<${selfUrl}>; rel="self"`].filter(Boolean).join(', ');
      const about = {
        id: open.idPath ? this.site.url + open.idPath : selfUrl,
        title: this.titled(open.title),
        pageUrl: this.site.url + open.pagePath,
        selfUrl,
        hubUrl,
      };
      const xml = writeAtom({ ...about, entries: await open.entries() }, open.since);
      return { id: selfUrl, xml, digest: hashOf(xml), subject: open.subject, links };
    });
  }

  /** Other people's servers fetch it, so it holds only what a guest may see. It does not name its own address. */
  updatesOf(member: Member): Promise<WrittenFeed> {
    return inSiteLanguage(async () => {
      const { items } = await this.updates.stretch(member, { limit: UPDATES_SIZE, onlyPublic: true });
      const outside = items.flatMap((item) => ('entry' in item ? this.entries.ofOutside(item.entry) : []));
      const own = await this.entries.ofWorksAndChapters(
        items.flatMap((item) => ('work' in item ? item.work : [])),
        UPDATES_SIZE,
      );
      const entries = newestOf(
        [...own, ...new Map(outside.toReversed().map((entry) => [entry.id, entry])).values()],
        2 * UPDATES_SIZE,
      );

      const id = `${this.site.url}/updates#${member.id}`;
      const about = {
        id,
        title: this.titled(t('Updates')),
        pageUrl: `${this.site.url}/users/${member.username}/updates`,
      };
      const xml = writeAtom({ ...about, entries }, new Date(0));
      return { id, xml, digest: hashOf(xml) };
    });
  }

  private titled(title: string): string {
    return `${title} | ${this.site.name}`;
  }
}

function inSiteLanguage<Result>(work: () => Result): Result {
  return inLanguage(() => undefined, work);
}
