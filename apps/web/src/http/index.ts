export { Access, WhenSuspended } from './access.js';
export { Feature, WhenReadOnly } from './admission.js';
export { GuestPages } from './guest-pages.js';
export { Once } from './once.interceptor.js';
export {
  BeforeId,
  TagNamed,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  OwnAccount,
  PageNumber,
  QueryText,
  idFrom,
  pageNumberIn,
  wordFrom,
} from './parameters.js';
export {
  Content,
  FileReply,
  type PageView,
  Page,
  Redirect,
  type Reply,
  SwitchedOff,
  backTo,
  json,
  lastingPicture,
  page,
  redirect,
  redirectWithError,
  thenBack,
} from './replies.js';
export { type Visit, isWrite } from './visit.js';
export { spreadsheet } from './spreadsheet.js';
