/** The rules for tags and filters, written as plainly as can be, with no database and no index. */
export class Model {
  tags = new Map();
  works = new Map();

  constructor(types) {
    for (const [name, type] of Object.entries(types))
      this.tags.set(name, { type, canonical: false, synonymOf: null, metatags: [] });
  }

  // Each action returns whether it is allowed.

  makeCanonical(name) {
    Object.assign(this.tags.get(name), { canonical: true, synonymOf: null });
    return true;
  }

  removeCanonical(name) {
    for (const other of this.tags.values()) {
      if (other.synonymOf === name) other.synonymOf = null;
      other.metatags = other.metatags.filter((metatag) => metatag !== name);
    }
    Object.assign(this.tags.get(name), { canonical: false, metatags: [] });
    return true;
  }

  makeSynonym(name, target) {
    if (name === target || !this.tags.get(target).canonical) return false;
    const { metatags } = this.tags.get(name);
    const subtags = this.names((tag) => tag.metatags.includes(name));
    const synonyms = this.names((tag) => tag.synonymOf === name);
    this.removeCanonical(name);
    for (const synonym of [name, ...synonyms]) this.tags.get(synonym).synonymOf = target;
    for (const metatag of metatags) this.addMetatag(target, metatag);
    for (const subtag of subtags) this.addMetatag(subtag, target);
    return true;
  }

  removeSynonym(name) {
    this.tags.get(name).synonymOf = null;
    return true;
  }

  addMetatag(name, metatag) {
    const tag = this.tags.get(name);
    if (!tag.canonical || !this.tags.get(metatag).canonical || this.family(metatag).includes(name)) return false;
    tag.metatags = [...new Set([...tag.metatags, metatag])];
    return true;
  }

  removeMetatag(name, metatag) {
    const tag = this.tags.get(name);
    tag.metatags = tag.metatags.filter((other) => other !== metatag);
    return true;
  }

  find({ isGuest, ticked, tickedOut, typed, typedOut, crossover, otp }) {
    const hasFilter = (work) => (name) =>
      this.direct(work)
        .flatMap((direct) => this.family(direct))
        .includes(name);
    const hasTyped = (work) => (name) =>
      this.tags.get(name).canonical ? hasFilter(work)(name) : work.tags.includes(name);
    return [...this.works.values()]
      .filter((work) => !(isGuest && work.restricted))
      .filter((work) => ticked.every(hasFilter(work)) && !tickedOut.some(hasFilter(work)))
      .filter((work) => typed.every(hasTyped(work)) && !typedOut.some(hasTyped(work)))
      .filter((work) => crossover === null || crossover === this.isCrossover(work))
      .filter((work) => otp === null || otp === (this.merged(work, 'relationship').length === 1));
  }

  facets(works) {
    const counts = {};
    for (const name of works.flatMap((work) => this.direct(work))) counts[name] = (counts[name] ?? 0) + 1;
    return counts;
  }

  names(condition) {
    return [...this.tags].filter(([, tag]) => condition(tag)).map(([name]) => name);
  }

  private family(name) {
    return [name, ...this.tags.get(name).metatags.flatMap((metatag) => this.family(metatag))];
  }

  private merged(work, type?) {
    const names = work.tags.filter((name) => !type || this.tags.get(name).type === type);
    return [...new Set(names.map((name) => this.tags.get(name).synonymOf ?? name))];
  }

  private direct(work) {
    return this.merged(work).filter((name) => this.tags.get(name).canonical);
  }

  private isCrossover(work) {
    const families = this.merged(work, 'fandom').map((name) => this.family(name));
    return !families.some((family) => families.every((other) => other.some((name) => family.includes(name))));
  }
}
