import { randomBytes, randomInt } from 'node:crypto';
import type { DataSource, EntityManager } from 'typeorm';
import { hangUp } from './connection.js';
import { WriterChanged, isDuplicate, isNodeLost } from './failures.js';
import { sql } from './sql.js';

/** The rows of write_fences, as its migration made them. There are many so that commits on one node seldom wait for each other. */
const FENCES = 32;
/** While two nodes are both sent writes, each keeps its turn for this long, so that it gets something done. */
const TURN_MILLISECONDS = 300;

type Outcome = 'committed' | 'took over' | 'not our turn';

/**
 * One write to Galera, through as many attempts as it takes. It mends two things that Galera leaves open.
 *
 * A row lock holds only on its own node. So the fences name the one node that may write, and each transaction ends by
 * updating a fence. Another node takes over by updating them all, which aborts whatever the first has under way.
 *
 * A connection that is lost during COMMIT leaves the outcome unknown. So each transaction begins by inserting a receipt,
 * and an attempt that finds the receipt there knows that the one before it went through.
 */
export class GaleraWrite<Result> {
  private readonly receipt = Buffer.concat([
    Buffer.from(Date.now().toString(16).padStart(12, '0'), 'hex'),
    randomBytes(10),
  ]);
  /** True once a COMMIT has been sent. From then on only the receipt can say whether it was saved. */
  mayBeCommitted = false;
  private lastResult: Result | undefined;

  constructor(
    private readonly source: DataSource,
    private readonly work: (tx: EntityManager) => Promise<Result>,
  ) {}

  async attempt(): Promise<Result> {
    for (;;) {
      const outcome = await this.transact();
      if (outcome === 'committed') return this.lastResult as Result;
      if (outcome === 'not our turn') throw new WriterChanged();
    }
  }

  /** A runner serves one transaction only. If its ROLLBACK fails, as Galera's can, TypeORM would not begin the next. */
  private async transact(): Promise<Outcome> {
    const runner = this.source.createQueryRunner();
    try {
      const outcome = await runner.manager.transaction((tx) => this.workOrTakeOver(tx));
      // The connection may be from before a failover. A new one goes to the node that the proxy chooses now.
      if (outcome !== 'committed') await hangUp(runner);
      return outcome;
    } catch (error) {
      if (isNodeLost(error)) await hangUp(runner);
      throw error;
    } finally {
      await runner.release();
    }
  }

  private async workOrTakeOver(tx: EntityManager): Promise<Outcome> {
    const fence = await sql`SELECT turn FROM write_fences WHERE id = 0 AND node = @@wsrep_node_name`.row<{
      turn: number;
    }>(tx);
    if (!fence) return (await takeOver(tx)) ? 'took over' : 'not our turn';
    try {
      await sql`INSERT INTO write_receipts (id, turn) VALUES (${this.receipt}, ${fence.turn})`.run(tx);
    } catch (error) {
      if (isDuplicate(error)) return 'committed';
      throw error;
    }

    this.lastResult = await this.work(tx);
    const isStillOurs =
      await sql`UPDATE write_fences SET writes = writes + 1 WHERE id = ${randomInt(FENCES)} AND turn = ${fence.turn}`.run(
        tx,
      );
    if (!isStillOurs) throw new WriterChanged();
    this.mayBeCommitted = true;
    return 'committed';
  }
}

/** All the fences change or none, since the first one decides. */
async function takeOver(tx: EntityManager): Promise<boolean> {
  // ABS, since the other node's clock may be ahead.
  const isDue = await sql`
    UPDATE write_fences SET node = @@wsrep_node_name, turn = turn + 1, takenAt = NOW(3)
    WHERE id = 0 AND node <> @@wsrep_node_name AND closedUntil < NOW()
      AND ABS(TIMESTAMPDIFF(MICROSECOND, takenAt, NOW(3))) > ${TURN_MILLISECONDS * 1000}`.run(tx);
  if (isDue) await sql`UPDATE write_fences SET turn = turn + 1 WHERE id > 0`.run(tx);
  return isDue > 0;
}
