export { CASE_VIEWS, CaseReading, type CaseView, casesIn } from './case-reading.js';
export { CaseWork, type Correspondent } from './case-work.js';
export {
  CASE_STATES,
  type Case,
  type CaseEntry,
  MAX_MESSAGE_LENGTH,
  QUEUES,
  type Queue,
  canHandle,
  caseMail,
} from './case.js';
export { CasesModule } from './cases.module.js';
export { Reports } from './reports.js';
