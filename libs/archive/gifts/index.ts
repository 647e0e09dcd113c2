export { GIFTS, type Gift, GiftListings, type Recipient, giftCountFor, recipientName } from './gift-listings.js';
export { Gifts, dropUnwantedGifts } from './gifts.js';
export { GiftsModule } from './gifts.module.js';
