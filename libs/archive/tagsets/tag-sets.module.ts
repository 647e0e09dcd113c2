import { Module } from '@nestjs/common';
import { TagsModule } from '#archive/tags';
import { UsersModule } from '#archive/users';
import { NominationReview } from './nomination-review.js';
import { Nominations } from './nominations.js';
import { SetTags } from './set-tags.js';
import { TagSetReading } from './tag-set-reading.js';
import { TagSets } from './tag-sets.js';

const offered = [NominationReview, Nominations, SetTags, TagSetReading, TagSets];

@Module({ imports: [UsersModule, TagsModule], providers: offered, exports: offered })
export class TagSetsModule {}
