import { readFileSync, readdirSync } from 'node:fs';
import { parse } from 'yaml';
import type { ChapterInput, WorkInput } from '#archive/posting';
import { projectPath } from '#platform/config';

export interface DemoWork {
  author: string;
  draft?: boolean;
  series?: string;
  details: WorkInput;
  chapters: ChapterInput[];
}

export function readDemoFile<Content>(name: string): Content {
  return parse(readFileSync(projectPath('apps/cli/demo', name), 'utf8')) as Content;
}

/** The stories that a language model wrote for the demo. They are added last, so the home page shows them. */
export function writtenStories(): DemoWork[] {
  const files = readdirSync(projectPath('apps/cli/demo/stories')).sort();
  return files.map((file) => readDemoFile<DemoWork>(`stories/${file}`));
}
