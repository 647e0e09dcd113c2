import { NO_FANDOM, type TagType } from '#archive/tags';
import { Dice } from '../dice.js';
import { capitalised, inventedWord, phrase } from './prose.js';

/** A tag, with the links that it is given if the archive does not have it yet. */
export interface PlannedTag {
  type: TagType;
  name: string;
  canonical?: boolean;
  parents?: PlannedTag[];
  metatag?: PlannedTag;
  synonymOf?: PlannedTag;
}

const MEDIA = ['Books', 'Television', 'Films', 'Comics', 'Games', 'Animation', 'Stage', 'Music'];
const SAGAS = ['Chronicles', 'Saga', 'Trilogy', 'Files', 'Cycle', 'Tales', 'Diaries'];
const MOODS =
  `Domestic Slow Mutual Secret Accidental Awkward Gentle Reluctant Mistaken Unspoken Shared Bitter Lost Hidden
  Late Borrowed Quiet Broken Midnight Winter Summer Haunted Magical Royal Modern Tender Jealous Fake Unlikely Fated`.split(
    /\s+/,
  );
const TROPES =
  `Pining Romance Friendship Rivalry Identity Letters Confessions Reunions Weddings Journeys Memories Dreams Promises
  Families Kisses Battles Bargains Holidays Dances Vows Heists Rescues Goodbyes Feelings Ghosts Mornings Storms Gifts Lessons Homes`.split(
    /\s+/,
  );
const UNUSUAL_NAMES = ['שלום', 'رفاقت', '甜文', 'Émile', 'A. B. Cole/D. Eve & Co?', 'Bücher 📚'];
const NO_FANDOM_TAG: PlannedTag = { type: 'fandom', name: NO_FANDOM, canonical: true };
const FLUFF: PlannedTag = { type: 'freeform', name: 'Fluff', canonical: true, parents: [NO_FANDOM_TAG] };
const MAX_CAST = 100;

/** A work's own tags. There are more fandoms and freeforms to choose from as the archive grows. */
export function plannedTags(dice: Dice, index: number): PlannedTag[] {
  const pickFandom = (): number => 1 + dice.rank(150 + index / 200, 7);
  const home = dice.chance(0.05) ? 0 : pickFandom();
  const castSize = Math.round(5 + 60 / Math.sqrt(home + 1));
  const pickRole = (): number => dice.rank(castSize, 1);
  const tags = [
    ...[home, ...(dice.chance(0.1) ? [pickFandom()] : [])].map(fandom),
    ...times(dice.below(4), () => relationship(home, dice.rank(castSize / 3, 1), 1 + dice.rank(castSize / 3, 1))),
    ...times(1 + dice.below(10), () => character(home, pickRole())),
    ...(dice.chance(0.16) ? [FLUFF] : []),
    ...times(dice.below(18), () => freeform(dice.rank(500 + index / 25, 25))),
  ];
  if (dice.chance(0.48)) {
    const place = dice.below(tags.length);
    const canonical = tags[place]!;
    tags[place] = {
      type: canonical.type,
      name: `${canonical.name.toLowerCase()} (${inventedWord(index)})`,
      synonymOf: canonical,
    };
  }
  return [
    ...tags,
    ...times(dice.pick([0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 5]), (place) => oneOff(dice, index * 5 + place, fandom(home))),
  ];
}

function fandom(rank: number): PlannedTag {
  const name = `${rank % 4 === 1 ? 'The ' : ''}${capitalised(inventedWord(rank * 37 + 40))} ${SAGAS[rank % SAGAS.length]}`;
  const medium: PlannedTag = { type: 'media', name: MEDIA[rank % MEDIA.length]!, canonical: true };
  return {
    type: 'fandom',
    name,
    canonical: true,
    parents: [medium],
    metatag: rank % 10 === 9 ? fandom(rank - 1) : undefined,
  };
}

function character(home: number, role: number): PlannedTag {
  const number = home * MAX_CAST + role;
  const name = [inventedWord(32 + ((number * 131) % 1000)), inventedWord(number + 1100)].map(capitalised).join(' ');
  return { type: 'character', name, canonical: true, parents: [fandom(home)] };
}

function relationship(home: number, role: number, distance: number): PlannedTag {
  const pair = [character(home, role), character(home, role + distance)];
  const name = pair.map((one) => one.name).join((role + distance) % 3 === 0 ? ' & ' : '/');
  return { type: 'relationship', name, canonical: true, parents: [fandom(home), ...pair] };
}

function freeform(rank: number): PlannedTag {
  const round = Math.floor(rank / (MOODS.length * TROPES.length));
  const trope = TROPES[(rank + Math.floor(rank / MOODS.length)) % TROPES.length];
  const usual = `${MOODS[rank % MOODS.length]} ${trope}${round > 0 ? ` of ${capitalised(inventedWord(round + 31))}` : ''}`;
  const metatag = rank % 20 === 19 ? freeform(Math.floor(rank / 3)) : undefined;
  return {
    type: 'freeform',
    name: UNUSUAL_NAMES[rank - 60] ?? usual,
    canonical: true,
    parents: [NO_FANDOM_TAG],
    metatag,
  };
}

/** Used once, as most tags are. Wranglers have put most of them in a fandom, and the rest wait in the bins. */
function oneOff(dice: Dice, number: number, home: PlannedTag): PlannedTag {
  const type = dice.weighted({ freeform: 80, character: 10, relationship: 10 }) as TagType;
  const name = `${phrase(dice, type === 'freeform' ? 2 + dice.below(5) : 1)}${type === 'relationship' ? '/' : ' '}${inventedWord(number + 40_000)}`;
  return { type, name, parents: dice.chance(0.9) ? [home] : [] };
}

function times<Item>(count: number, make: (place: number) => Item): Item[] {
  return Array.from({ length: count }, (_, place) => make(place));
}
