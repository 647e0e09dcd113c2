export { DAYS_KEPT, Retention } from './retention.js';
export { RetentionModule } from './retention.module.js';
