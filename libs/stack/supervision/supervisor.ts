import { mkdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { DataFolder, Site } from '#platform/config';
import { LAYERS, type Server } from '../servers/server.js';
import { Child } from './child.js';
import { type ProcessId, identify, stopProcess } from './processes.js';
import { readRunState, writeRunState } from './run-state.js';

const LEFTOVER_GRACE = 10_000;

/** Starts servers, keeps them running, and records them in the data folder. */
export class Supervisor {
  private children: Child[] = [];
  private phase: 'starting' | 'ready' | 'stopping' = 'starting';

  constructor(
    private readonly site: Site,
    private readonly say: (message: string) => void,
  ) {
    mkdirSync(site.folder.path('logs'), { recursive: true, mode: 0o700 });
    this.record();
  }

  /** Stops what an earlier start left behind when it was killed. The folder must be claimed first. */
  static async stopLeftovers(folder: DataFolder): Promise<void> {
    const leftovers = readRunState(folder)?.children.flatMap((child) => child.process ?? []) ?? [];
    await Promise.all(leftovers.map((leftover) => stopProcess(leftover, LEFTOVER_GRACE)));
  }

  async start(...servers: Server[]): Promise<void> {
    if (this.phase === 'stopping') throw new DOMException('The site is stopping.', 'AbortError');
    const children = servers.map(
      (server) =>
        new Child(server, this.site.folder.path('logs', `${server.name}.log`), (message) => {
          if (message) this.say(message);
          this.record();
        }),
    );
    this.children.push(...children);
    await Promise.all(children.map((child) => child.start()));
  }

  async remove(...names: string[]): Promise<void> {
    const leaving = this.children.filter((child) => names.includes(child.server.name));
    await Promise.all(leaving.map((child) => child.stop()));
    this.children = this.children.filter((child) => !leaving.includes(child));
    this.record();
  }

  /** Null for a server that is not ours, or has died. One that is just starting is waited for. */
  async processOf(name: string): Promise<ProcessId | null> {
    const child = this.children.find(({ server }) => server.name === name);
    while (child?.process && child.state !== 'running') await setTimeout(50);
    return child?.process ?? null;
  }

  markReady(): void {
    if (this.phase === 'starting') this.phase = 'ready';
    this.record();
  }

  /** The front end goes first and the stores last, so that requests under way can finish. */
  async stop(beforeStores?: () => Promise<void>): Promise<void> {
    this.phase = 'stopping';
    for (const layer of LAYERS) {
      if (layer === 'store') await beforeStores?.();
      await Promise.all(this.children.filter((child) => child.server.layer === layer).map((child) => child.stop()));
    }
  }

  private record(): void {
    try {
      writeRunState(this.site.folder, {
        supervisor: identify(process.pid)!,
        ready: this.phase === 'ready',
        address: this.site.address,
        children: this.children.map(({ server, state, process }) => ({
          name: server.name,
          port: server.port,
          state,
          process,
        })),
      });
    } catch (error) {
      // A full disk must not keep a server from being restarted or stopped.
      this.say(`Could not record what is running: ${(error as Error).message}`);
    }
  }
}
