import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as wait } from 'node:timers/promises';
import { SetupProblem } from '#platform/config';
import { lastLines } from '../run-program.js';
import type { Server } from '../servers/server.js';
import { lowerPriority } from './priority.js';
import { type ProcessId, identify, killGroup, stopProcess } from './processes.js';
import type { ChildState } from './run-state.js';

const START_DEADLINE = 300_000;
const MAX_RESTART_DELAY = 10_000;

/** One server's process, started again whenever it dies. */
export class Child {
  state: ChildState = 'starting';
  process: ProcessId | null = null;
  private readonly stopping = new AbortController();

  constructor(
    readonly server: Server,
    private readonly logFile: string,
    private readonly onChange: (message?: string) => void,
  ) {}

  /** Resolves when the server answers. One that dies before that is misconfigured, and is not tried again. */
  async start(): Promise<void> {
    const { ready, ended } = await this.launch();
    if (!ready) {
      this.stopping.signal.throwIfAborted();
      throw new SetupProblem(
        `${this.server.name} did not start. ${this.logFile} ends:\n${lastLines(readFileSync(this.logFile, 'utf8'))}`,
      );
    }
    this.keepRunning(ended).catch((error: Error) => {
      if (!this.stopping.signal.aborted) this.onChange(`${this.server.name} could not be restarted: ${error.message}`);
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    if (this.process) await stopProcess(this.process, this.server.stopGrace ?? 5000, this.server.stopSignal);
    this.process = null;
    this.change('stopped');
  }

  private async keepRunning(firstEnd: Promise<string>): Promise<void> {
    const { signal } = this.stopping;
    for (let ended = firstEnd, failures = 0; ;) {
      const cause = await ended;
      signal.throwIfAborted();
      this.process = null;
      this.change(
        'restarting',
        `${this.server.name} ended (${cause}), and is being started again. See ${this.logFile}.`,
      );
      await wait(Math.min(100 * 2 ** failures, MAX_RESTART_DELAY), undefined, { signal });
      const next = await this.launch().catch((error: Error) => ({
        ready: false,
        ended: Promise.resolve(error.message),
      }));
      ended = next.ended;
      failures = next.ready ? 0 : failures + 1;
    }
  }

  private async launch(): Promise<{ ready: boolean; ended: Promise<string> }> {
    const moreArguments = (await this.server.moreArguments?.()) ?? [];
    this.stopping.signal.throwIfAborted();
    this.server.beforeLaunch?.();
    const child = this.spawn(moreArguments);
    let isUp = true;
    const ended = new Promise<string>((resolve) => {
      child.once('error', (error) => resolve(error.message));
      child.once('exit', (status, signal) => resolve(signal ?? `status ${status}`));
    }).finally(() => {
      isUp = false;
      if (child.pid) killGroup(child.pid);
    });
    this.process = child.pid ? identify(child.pid) : null;
    this.onChange();

    let saidReady = false;
    child.once('message', () => (saidReady = true));
    for (
      const deadline = Date.now() + (this.server.startDeadline ?? START_DEADLINE);
      Date.now() < deadline;
      await wait(50)
    ) {
      const ready = this.server.isReady ? await this.server.isReady() : saidReady;
      if (!isUp || this.stopping.signal.aborted) return { ready: false, ended };
      if (ready) {
        if (this.server.lowPriority) await lowerPriority(child.pid!);
        this.change('running');
        return { ready: true, ended };
      }
    }
    child.kill('SIGKILL');
    return { ready: false, ended };
  }

  private spawn(moreArguments: string[]): ChildProcess {
    const log = openSync(this.logFile, 'a', 0o600);
    const {
      command: [program, ...args],
      cwd,
      environment,
      isReady,
    } = this.server;
    // In a group of its own, so that Ctrl-C reaches only us, and we can stop the servers in order.
    const child = spawn(program, [...args, ...moreArguments], {
      cwd,
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8', TZ: 'UTC', ...environment },
      detached: true,
      stdio: isReady ? ['ignore', log, log] : ['ignore', log, log, 'ipc'],
    });
    closeSync(log);
    return child;
  }

  private change(state: ChildState, message?: string): void {
    this.state = state;
    this.onChange(message);
  }
}
