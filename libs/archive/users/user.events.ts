import { defineEvent } from '#platform/events';

export type AccountEvent = { userId: number };

export const activationRequested = defineEvent<AccountEvent>('user.activationRequested');
/** Someone tried to sign up with an address that already has an account. */
export const signUpRepeated = defineEvent<AccountEvent>('user.signUpRepeated');
export const passwordResetRequested = defineEvent<AccountEvent>('user.passwordResetRequested');
export const passwordChanged = defineEvent<AccountEvent>('user.passwordChanged');
export const twoStepsTurnedOn = defineEvent<AccountEvent>('user.twoStepsTurnedOn');
export const twoStepsTurnedOff = defineEvent<AccountEvent>('user.twoStepsTurnedOff');
export const accountActivated = defineEvent<AccountEvent>('user.activated');
export const usernameChanged = defineEvent<AccountEvent>('user.usernameChanged');
export const emailChangeRequested = defineEvent<AccountEvent>('user.emailChangeRequested');
/** The account, or one of its pseuds, has a new name. */
export const namesChanged = defineEvent<AccountEvent>('user.namesChanged');
/** It was added, edited or deleted. */
export const pseudChanged = defineEvent<{ pseudId: number }>('pseud.changed');
