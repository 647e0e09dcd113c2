export { WorkshopOverrun } from './hand.js';
export { Workshop } from './workshop.js';
