import { basename, extname } from 'node:path';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Member, hasRole } from '#archive/users';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { FetchFailed, type Fetched, Outbound } from '#platform/outbound';
import { Invalid, validate, webAddress } from '#platform/rules';
import { ImportSources } from './import-sources.js';
import { MAX_PAGE_BYTES, MAX_URLS, MAX_URLS_IN_BULK } from './limits.js';
import { type Pending, type Source, fileProblem } from './source.js';

const AO3 = /(?:^|\.)(?:archiveofourown\.(?:org|com|net|gay)|ao3\.org|archive\.transformativeworks\.org)\.?$/;

const EXTENSIONS: Record<string, string> = {
  'text/html': '.html',
  'application/xhtml+xml': '.html',
  'text/markdown': '.md',
  'application/epub+zip': '.epub',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': '.docx',
};

/** Importing by address. */
@Injectable()
export class WebSources {
  constructor(
    private readonly db: Database,
    private readonly outbound: Outbound,
    private readonly site: Site,
    private readonly sources: ImportSources,
  ) {}

  /** All of them share one time limit. */
  async from(member: Member, typed: string, asChapters: boolean): Promise<Pending[]> {
    const addresses = [
      ...new Set(typed.split(/\s+|[,;](?=https?:)/).map((address) => address.replace(/^<|[>,;]$/g, ''))),
    ].filter(Boolean);
    const max = asChapters || (await hasRole(this.db.read, member.id, 'archivist')) ? MAX_URLS_IN_BULK : MAX_URLS;
    if (addresses.length > max) throw new Invalid({ urls: t('Give at most {max} addresses at once.', { max }) });
    return this.at(member, addresses, this.site.settings.outbound.timeout);
  }

  /** `ofEach` keeps one address that never answers from using all of the time. `encoding` overrules the pages' own word. */
  at(
    member: Member,
    addresses: string[],
    milliseconds: number,
    { ofEach = milliseconds, encoding = '' } = {},
  ): Pending[] {
    const deadline = Date.now() + milliseconds;
    const signal = (): AbortSignal => AbortSignal.timeout(Math.max(0, Math.min(ofEach, deadline - Date.now())));
    return addresses.map((name) => ({ name, load: () => this.fetch(member, name, signal(), encoding) }));
  }

  private async fetch(member: Member, typed: string, signal: AbortSignal, encoding: string): Promise<Source> {
    const { url } = validate(z.object({ url: webAddress }), { url: typed });
    if (AO3.test(url.hostname)) {
      throw fileProblem(
        t(
          'Works are not fetched from Archive of Our Own. Open the work there, choose Download and then HTML or EPUB, and upload that file here. Its tags, notes, dates and chapters come with it.',
        ),
      );
    }
    if (await this.sources.isRepeat(this.db.read, member, url.href, { isFetched: true }))
      throw fileProblem(t('That address has been imported already.'));
    try {
      return sourceFrom(url, await this.outbound.get(url, { maxBytes: MAX_PAGE_BYTES, signal }), encoding);
    } catch (error) {
      throw error instanceof FetchFailed ? fileProblem(error.message) : error;
    }
  }
}

/** A server's word for the kind of file counts for more than its name, unless all it says is "text" or "bytes". */
function sourceFrom(typed: URL, { url, contentType, body }: Fetched, chosenEncoding: string): Source {
  const type = contentType.split(';')[0]!.trim().toLowerCase();
  const file = new URLSearchParams(`name=${basename(url.pathname)}`).get('name') || url.hostname;
  const vague =
    type === 'text/plain' && !/^\.(?:md|markdown)$/i.test(extname(file)) ? '.txt' : extname(file) || '.html';
  const encoding = chosenEncoding || /charset="?([\w-]+)/i.exec(contentType)?.[1];
  return {
    name: basename(file, extname(file)) + (EXTENSIONS[type] ?? vague),
    bytes: body,
    web: { typedUrl: typed.href, url: url.href, encoding },
  };
}
