export { Submissions } from './submissions.js';
