import type { Admin } from '#archive/admins';
import type { PreferenceValues } from './preference-definitions.js';

/** A person who is logged in. */
export interface Member {
  id: number;
  username: string;
  /** Known only of the viewer. */
  isWrangler?: boolean;
  hasMutes?: boolean;
  /** It can be lifted for one request. */
  blocklist?: 'empty' | 'applied' | 'lifted';
  preferences?: PreferenceValues;
  banned?: boolean;
  suspendedUntil?: Date | null;
  termsAcceptedAt?: Date;
}

/** Whoever is looking. Null is a guest. */
export type Viewer = Member | Admin | null;

export function asMember(viewer: Viewer): Member | null {
  return viewer && 'id' in viewer ? viewer : null;
}

export function asAdmin(viewer: Viewer): Admin | null {
  return viewer && 'adminId' in viewer ? viewer : null;
}
