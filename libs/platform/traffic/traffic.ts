import { type DataFolder, SetupProblem, checked, lineOf, projectPath, readYamlFile } from '#platform/config';
import { classOf } from './routing.js';
import { type Traffic, trafficSchema } from './traffic-schema.js';

/** The shipped defaults, with the data folder's traffic.yml merged over them. A pool that no queue uses is left out. */
export function readTraffic(folder: DataFolder): Traffic {
  const file = folder.path('traffic.yml');
  const placeOf = (setting: string[]): string => `${file}, line ${lineOf(file, setting)}`;
  const [shipped, local] = [readYamlFile(projectPath('config/traffic.yml')), readYamlFile(file)];
  for (const [section, required] of Object.entries({ classes: 'match', queues: 'pool' })) {
    const known = Object.keys(shipped[section] as object);
    const unknown = Object.entries(local[section] ?? {}).find(
      ([name, entry]) => !known.includes(name) && isSection(entry) && !(required in entry),
    );
    if (unknown)
      throw new SetupProblem(
        `${placeOf([section, unknown[0]])}: ${section}.${unknown[0]}: a new one needs "${required}". The shipped ones are: ${known.join(', ')}`,
      );
  }
  const traffic = checked(trafficSchema, merge(shipped, local), placeOf);

  for (const method of ['GET', 'POST']) {
    const { name, membersOnly } = classOf(traffic, method, '/users/login');
    const setting = ['classes', name, 'membersOnly'];
    if (membersOnly)
      throw new SetupProblem(
        `${placeOf(setting)}: ${setting.join('.')}: this class holds ${method} /users/login, so nobody could log in`,
      );
  }
  const isUsed = ([name]: [string, unknown]): boolean =>
    Object.values(traffic.queues).some(({ pool }) => pool === name);
  return { ...traffic, pools: Object.fromEntries(Object.entries(traffic.pools).filter(isUsed)) };
}

/**
 * A value or a list replaces the shipped one. New entries come first, and one that changes a shipped entry keeps its
 * place, or `reading` would catch everything.
 */
function merge(shipped: unknown, local: unknown): unknown {
  if (!isSection(shipped) || !isSection(local)) return local ?? shipped;
  const added = Object.entries(local).filter(([key, value]) => !Object.hasOwn(shipped, key) && value !== undefined);
  return Object.fromEntries([...added, ...Object.keys(shipped).map((key) => [key, merge(shipped[key], local[key])])]);
}

function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
