import { randomBytes, randomInt } from 'node:crypto';
import type { DataSource, EntityManager, QueryRunner } from 'typeorm';
import { hangUp } from './connection.js';
import { WriterChanged, isDuplicate, isNodeLost } from './failures.js';
import { sql } from './sql.js';

/** The rows of write_fences. There are many so that commits on one node seldom wait for each other. */
const FENCES = 32;
/** While two nodes are both sent writes, each keeps its turn for this long, so that it gets something done. */
const TURN_MILLISECONDS = 300;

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
  private lastResult: Result | undefined;

  constructor(
    private readonly source: DataSource,
    private readonly work: (tx: EntityManager) => Promise<Result>,
  ) {}

  async attempt(): Promise<Result> {
    const runner = this.source.createQueryRunner();
    let isSuspect = false;
    try {
      return await this.transact(runner).catch(async (error: unknown) => {
        if (!(error instanceof WriterChanged)) throw error;
        isSuspect = true;
        await runner.manager.transaction(takeOver);
        return this.transact(runner);
      });
    } catch (error) {
      isSuspect ||= isNodeLost(error);
      throw error;
    } finally {
      // The connection may be from before a failover. A new one goes to the node that the proxy chooses now.
      if (isSuspect) await hangUp(runner);
      await runner.release();
    }
  }

  private transact({ manager }: QueryRunner): Promise<Result> {
    return manager.transaction(async (tx) => {
      if (!(await this.begin(tx))) return this.lastResult as Result;
      this.lastResult = await this.work(tx);
      const isStillOurs = await sql`
        UPDATE write_fences SET writes = writes + 1
        WHERE id = ${randomInt(FENCES)} AND turn = (SELECT turn FROM write_receipts WHERE id = ${this.receipt})`.run(
        tx,
      );
      if (!isStillOurs) throw new WriterChanged();
      return this.lastResult;
    });
  }

  /** False if an earlier attempt was committed after all. */
  private async begin(tx: EntityManager): Promise<boolean> {
    const fence = await sql`SELECT turn FROM write_fences WHERE id = 0 AND node = @@wsrep_node_name`.row<{
      turn: number;
    }>(tx);
    if (!fence) throw new WriterChanged();
    return sql`INSERT INTO write_receipts (id, turn) VALUES (${this.receipt}, ${fence.turn})`.run(tx).then(
      () => true,
      (error: unknown) => {
        if (!isDuplicate(error)) throw error;
        return false;
      },
    );
  }
}

async function takeOver(tx: EntityManager): Promise<void> {
  // ABS, since the other node's clock may be ahead.
  await sql`
    UPDATE write_fences SET node = @@wsrep_node_name, turn = turn + 1, takenAt = NOW(3)
    WHERE node <> @@wsrep_node_name AND ABS(TIMESTAMPDIFF(MICROSECOND, takenAt, NOW(3))) > ${TURN_MILLISECONDS * 1000}`.run(
    tx,
  );
}
