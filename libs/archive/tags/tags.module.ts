import { Module } from '@nestjs/common';
import { Tags } from './tags.js';

@Module({ providers: [Tags], exports: [Tags] })
export class TagsModule {}
