import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SeriesModule } from '#archive/series';
import { TagsModule } from '#archive/tags';
import { WorksModule } from '#archive/works';
import { BookmarkListings } from './bookmark-listings.js';
import { Bookmarks } from './bookmarks.js';
import { ExternalWorks } from './external-works.js';

const offered = [BookmarkListings, Bookmarks, ExternalWorks];

@Module({ imports: [AdminsModule, TagsModule, WorksModule, SeriesModule], providers: offered, exports: offered })
export class BookmarksModule {}
