import { unnamedGivers } from '#archive/kudos';
import { type Viewer, preferencesOf } from '#archive/users';
import { paths } from '../paths.js';

/** For kudos/givers.hbs. */
export function giversView(viewer: Viewer, names: string[], moreMembers: number, guests: number): object {
  const rest = unnamedGivers(moreMembers, guests, preferencesOf(viewer).hideNumbers);
  return {
    givers: names.map((username) => ({ username, path: paths.user({ username }) })),
    rest,
    hasKudos: names.length > 0 || rest !== '',
  };
}
