import { Module } from '@nestjs/common';
import { FavouriteTags } from './favourite-tags.js';
import { TagBrowsing } from './tag-browsing.js';
import { TagLookup } from './tag-lookup.js';
import { TagRelations } from './tag-relations.js';
import { Tags } from './tags.js';

const offered = [FavouriteTags, TagBrowsing, TagLookup, TagRelations, Tags];

@Module({ providers: offered, exports: offered })
export class TagsModule {}
