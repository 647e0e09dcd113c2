import type match from './match.task.js';
import { Injectable } from '@nestjs/common';
import { Database, inBatches, sql, type Transaction } from '#platform/database';
import { Workshop } from '#platform/workshop';
import { NOBODY } from './arrangement.js';
import { LineUp, type Obstacles, type Runner } from './line-up.js';
import { IS_CANCELLED, type Outcome, PROGRESS, type Prospects } from './match.task.js';

const REPORT_MILLISECONDS = 500;
const MAX_MILLISECONDS = 30 * 60_000;

/** What a run found for one sign-up. The people are ids of sign-ups. */
export interface Finding {
  runner: Runner;
  giver: Runner | undefined;
  givers: Prospects;
  recipients: Prospects;
  obstacles: Obstacles;
}

/** Runs the matching in a thread, so that the worker's other jobs go on. */
@Injectable()
export class Matcher {
  constructor(
    private readonly db: Database,
    private readonly workshop: Workshop,
  ) {}

  /** `isWanted` is told the progress in hundredths now and then. If it says no, the answer is null. */
  async run(lineUp: LineUp, isWanted: (progress: number) => Promise<boolean>): Promise<Finding[] | null> {
    const shared = new SharedArrayBuffer(8);
    const signals = new Int32Array(shared);
    const input = { contest: await lineUp.contest(this.db.read), shared };
    const report = async (): Promise<void> => {
      // A database that is away for a moment is no reason to stop.
      if (!(await isWanted(Atomics.load(signals, PROGRESS)).catch(() => true))) Atomics.store(signals, IS_CANCELLED, 1);
    };
    const timer = setInterval(() => void report(), REPORT_MILLISECONDS);
    try {
      const outcomes = await this.workshop.run<typeof match>(new URL('./match.task.js', import.meta.url), input, {
        place: 'thread',
        milliseconds: MAX_MILLISECONDS,
      });
      return outcomes && findingsFrom(lineUp, outcomes);
    } finally {
      clearInterval(timer);
    }
  }
}

export function invalidFindings({ runners }: LineUp): Finding[] {
  const none = { count: 0, best: [] };
  return runners
    .filter(({ isValid }) => !isValid)
    .map((runner) => ({ runner, giver: undefined, givers: none, recipients: none, obstacles: { invalid: true } }));
}

/** Takes the place of what was found before. A sign-up that has been deleted meanwhile is passed over. */
export async function saveFindings(tx: Transaction, collectionId: number, findings: Finding[]): Promise<void> {
  await sql`DELETE FROM potential_matches WHERE collectionId = ${collectionId}`.run(tx);
  const rows = findings.map(({ runner, givers, recipients, obstacles }) => [
    runner.id,
    collectionId,
    JSON.stringify(givers.best),
    JSON.stringify(recipients.best),
    givers.count,
    recipients.count,
    Object.keys(obstacles).length > 0 ? JSON.stringify(obstacles) : null,
  ]);
  for (const batch of inBatches(rows, 500))
    await sql`INSERT IGNORE INTO potential_matches (signUpId, collectionId, givers, recipients, giverCount, recipientCount, obstacles) VALUES ${batch}`.run(
      tx,
    );
}

function findingsFrom(lineUp: LineUp, outcomes: Outcome[]): Finding[] {
  const { runners } = lineUp;
  const giving = new Set(outcomes.map(({ giver }) => giver));
  const byId = ({ count, best }: Prospects): Prospects => ({
    count,
    best: best.map((position) => runners[position]!.id),
  });
  return outcomes.map(({ giver, givers, recipients }, position) => {
    const runner = runners[position]!;
    const obstacles: Obstacles = {
      ...(!runner.isValid && { invalid: true }),
      ...(giver === NOBODY && { giver: lineUp.obstacleFor(runner, 'requests', givers.count) }),
      ...(!giving.has(position) && { recipient: lineUp.obstacleFor(runner, 'offers', recipients.count) }),
    };
    return { runner, giver: runners[giver], givers: byId(givers), recipients: byId(recipients), obstacles };
  });
}
