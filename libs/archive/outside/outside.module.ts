import { Module } from '@nestjs/common';
import { Workshop } from '#platform/workshop';
import { FeedChecks } from './feed-checks.js';
import { FeedFetcher } from './feed-fetcher.js';
import { FeedFollows } from './feed-follows.js';
import { HostLines } from './host-lines.js';
import { Leases } from './leases.js';
import { OutsideFeeds } from './outside-feeds.js';
import { Pushes } from './pushes.js';
import { Rings } from './rings.js';
import { SeenEntries } from './seen-entries.js';

const offered = [FeedChecks, FeedFollows, Leases, OutsideFeeds, Pushes];

// With a workshop of its own, so that a feed never waits behind a whole book.
@Module({ providers: [...offered, FeedFetcher, HostLines, Rings, SeenEntries, Workshop], exports: offered })
export class OutsideModule {}
