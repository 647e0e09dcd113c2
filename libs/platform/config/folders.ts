import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file runs from dist/libs/platform/config.
const projectRoot = fileURLToPath(new URL('../../../..', import.meta.url));

/** A file that ships with the project, such as a template. */
export function projectPath(...parts: string[]): string {
  return join(projectRoot, ...parts);
}

/** Changes whenever the code, a template or an asset does. */
export const buildId = readFileSync(projectPath('dist/build-id'), 'utf8');

/** The folder that holds one site's settings, secrets and stored data. */
export class DataFolder {
  readonly root: string;

  constructor(root: string) {
    this.root = resolve(root);
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }
}
