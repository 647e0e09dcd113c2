import type { Traffic } from '#platform/traffic';

/** robots.txt, as RFC 9309 describes it. A crawler obeys only the group that names it, or else the last. */
export function robotsText({ disallow, allowAiTraining, aiTrainingAgents }: Traffic['robots']): string {
  const group = (agents: string[], paths: string[]): string =>
    [...agents.map((agent) => `User-agent: ${agent}\n`), ...paths.map((path) => `Disallow: ${path}\n`)].join('');
  const optOut = allowAiTraining || aiTrainingAgents.length === 0 ? [] : [group(aiTrainingAgents, ['/'])];
  return [...optOut, group(['*'], disallow.length > 0 ? disallow : [''])].join('\n');
}
