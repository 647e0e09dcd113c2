export { Denied, Invalid, LoginRequired, NotFound, TooManyAttempts, Unavailable } from './refusals.js';
export { type Verdict, allow, deny, enforce } from './verdict.js';
export {
  HtmlFields,
  idList,
  optionalId,
  refuse,
  required,
  textLine,
  textLines,
  validate,
  webAddress,
  wholeNumber,
} from './fields.js';
export { EditConflict, refuseIfEditedSince } from './edit-conflict.js';
