export { Workshop, WorkshopOverrun } from './workshop.js';
