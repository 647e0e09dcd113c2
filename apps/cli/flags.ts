import { type Command, InvalidArgumentError } from 'commander';
import { SetupProblem } from '#platform/config';
import { JOB_QUEUES, type JobQueue } from '#platform/events';
import { FLAGS, type FlagName, type FlagState, ON, canBePartlyOn, jobQueueFlag } from '#platform/flags';
import { type SiteOptions, existingFolderOf, oneOf, printJson, printTable, siteCommand } from './common.js';
import { FlagBoard } from './flag-board.js';

const FLAG_NAMES = Object.keys(FLAGS) as FlagName[];
const MAX_MEMBERS = 1000;

export function addFlags(program: Command): void {
  const flags = program.command('flags').description('switch features off to shed load, and pause job queues');
  siteCommand(flags, 'list', 'show every flag', { isDefault: true })
    .option('--json', 'print [{name, state, percent, members, switches}]')
    .action(list);
  siteCommand(flags, 'set', 'switch a flag; it is in effect within 2 seconds')
    .argument('<flag>', FLAG_NAMES.join(', '), oneOf(FLAG_NAMES))
    .argument('[state]', 'on, off, or a percentage such as 25%', parsePercent)
    .option('--members <names...>', 'usernames for whom it is on in any case')
    .action(set);

  for (const [verb, percent] of Object.entries({ pause: 0, resume: 100 })) {
    siteCommand(flags, verb, `${verb} a job queue; its jobs are kept meanwhile`)
      .argument('<queue>', JOB_QUEUES.join(', '), (typed) => oneOf(JOB_QUEUES)(typed.replace(/^jobs[-_]/i, '')))
      .action((queue: JobQueue, options: SiteOptions) => set(jobQueueFlag(queue), percent, options));
  }
}

async function list(options: SiteOptions & { json?: boolean }): Promise<void> {
  const states = await FlagBoard.use(existingFolderOf(options), (board) => board.read());
  const rows = FLAG_NAMES.map((name) => {
    const { percent, members } = states[name] ?? ON;
    return { name, state: describeFlag({ percent, members }), percent, members, switches: FLAGS[name] };
  });
  if (options.json) return printJson(rows);
  printTable([['FLAG', 'STATE', 'SWITCHES'], ...rows.map(({ name, state, switches }) => [name, state, switches])]);
}

async function set(
  name: FlagName,
  percent: number | undefined,
  options: SiteOptions & { members?: string[] },
): Promise<void> {
  const members = [
    ...new Set(
      options.members
        ?.join(' ')
        .toLowerCase()
        .split(/[\s,;]+/)
        .filter(Boolean),
    ),
  ];
  if (percent === undefined && members.length === 0)
    throw new SetupProblem('Give on, off, a percentage, or --members.');
  if (members.length > MAX_MEMBERS || members.some((member) => !/^\w{1,40}$/.test(member)))
    throw new SetupProblem(`--members takes up to ${MAX_MEMBERS} usernames, each of letters, digits and underscores.`);
  const state = { percent: percent ?? 0, members };
  if (!canBePartlyOn(name) && (members.length > 0 || state.percent % 100 !== 0))
    throw new SetupProblem(`${name} can only be on or off.`);

  await FlagBoard.use(existingFolderOf(options), (board) => board.set(name, state));
  console.log(`${name} is ${describeFlag(state)}.`);
}

export function describeFlag({ percent, members }: Omit<FlagState, 'changedAt'>): string {
  if (percent === 100) return 'on';
  const whom = [...(percent > 0 ? [`${percent}%`] : []), ...members];
  return whom.length > 0 ? `on for ${whom.join(', ')}` : 'off';
}

function parsePercent(typed: string): number {
  const text = typed.trim().toLowerCase();
  const percent = text === 'on' ? 100 : text === 'off' ? 0 : Number(/^(\d{1,3}) ?%$/.exec(text)?.[1]);
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Give on, off, or a whole percentage with its sign, such as 25%.');
}
