export { MAX_PASSWORD_LENGTH, email, newPasswordOf, passwordOf } from './credential-fields.js';
export { Passwords } from './passwords.js';
export { hashOf, newToken } from './secret-tokens.js';
export { Signatures } from './signatures.js';
export { isLoginOf, loginFrom } from './login-names.js';
