import { Module } from '@nestjs/common';
import { SeriesModule } from '#archive/series';
import { SkinsModule } from '#archive/skins';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { CoCreators } from './co-creators.js';
import { Invitations } from './invitations.js';
import { WorkCredits } from './work-credits.js';

const offered = [CoCreators, Invitations, WorkCredits];

@Module({ imports: [UsersModule, WorksModule, SkinsModule, SeriesModule], providers: offered, exports: offered })
export class CoCreatorsModule {}
