/** A person who is logged in. */
export interface Member {
  id: number;
  username: string;
}

/** Whoever is looking. Null is a guest. */
export type Viewer = Member | null;
