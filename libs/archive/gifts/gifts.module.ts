import { Module } from '@nestjs/common';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { GiftListings } from './gift-listings.js';
import { Gifts } from './gifts.js';

const offered = [GiftListings, Gifts];

@Module({ imports: [UsersModule, WorksModule], providers: offered, exports: offered })
export class GiftsModule {}
