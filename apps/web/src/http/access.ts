import { Reflector } from '@nestjs/core';

/**
 * Every route declares who may reach it.
 *
 * - `anyone`: guests and members.
 * - `member`: guests are sent to log in.
 * - `guest`: for the forms that guests fill in, such as logging in. They use no session, so they need no token.
 */
export const Access = Reflector.createDecorator<'anyone' | 'member' | 'guest'>({ key: 'access' });
