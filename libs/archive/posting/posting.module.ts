import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { ChapterOrder } from './chapter-order.js';
import { ChapterPosting } from './chapter-posting.js';
import { PostingFields } from './posting-fields.js';
import { WorkPosting } from './work-posting.js';

const offered = [ChapterOrder, ChapterPosting, PostingFields, WorkPosting];

@Module({ imports: [WorksModule], providers: offered, exports: offered })
export class PostingModule {}
