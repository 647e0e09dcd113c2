import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { UsersModule } from '#archive/users';
import { PublicSkins } from './public-skins.js';
import { Skins } from './skins.js';
import { WorkSkins } from './work-skins.js';

const offered = [PublicSkins, Skins, WorkSkins];

@Module({ imports: [AdminsModule, UsersModule], providers: offered, exports: offered })
export class SkinsModule {}
