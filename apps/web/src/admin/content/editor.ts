import type { Control } from '../../forms/laid-out.js';

/** The rich text editor that authors have. */
export function editor(max: number): Control {
  return { as: 'posting/content-field', max };
}
