import type { Element } from './tree.js';

export const MAX_NESTING = 256;
export const MAX_ELEMENTS = 100_000;

/** The markup has too many elements, nests too deeply, or leaves so many tags open that repeating them would swamp the text. */
export class TangledMarkup extends Error {
  constructor() {
    super(`The markup has too many tags, or is nested more than ${MAX_NESTING} deep.`);
  }
}

const GROWTH_FACTOR = 8;
const GROWTH_ALLOWANCE = 100_000;

/** An unclosed tag is opened again in each later paragraph. This keeps that work in proportion to the input. */
export class GrowthBudget {
  private remaining: number;

  constructor(
    input: string,
    private remainingElements = MAX_ELEMENTS,
  ) {
    this.remaining = input.length * GROWTH_FACTOR + GROWTH_ALLOWANCE;
  }

  spendOn({ name, attributes }: Pick<Element, 'name' | 'attributes'>): void {
    this.remaining -= `<${name}></${name}>`.length;
    for (const attribute of attributes) this.remaining -= attribute.name.length + attribute.value.length;
    if (this.remaining < 0 || --this.remainingElements < 0) throw new TangledMarkup();
  }
}
