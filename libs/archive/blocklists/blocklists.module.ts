import { Module } from '@nestjs/common';
import { TagsModule } from '#archive/tags';
import { WorksModule } from '#archive/works';
import { Blocklists } from './blocklists.js';

@Module({ imports: [TagsModule, WorksModule], providers: [Blocklists], exports: [Blocklists] })
export class BlocklistsModule {}
