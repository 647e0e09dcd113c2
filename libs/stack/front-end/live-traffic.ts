import { setTimeout } from 'node:timers/promises';
import { SetupProblem, type Site, lineOf } from '#platform/config';
import { type WebProcess, readTraffic } from '#platform/traffic';
import { webServers } from '../servers/application.js';
import { type Host, writeFiles } from '../servers/server.js';
import { isPortFree } from '../supervision/claims.js';
import { type ProcessId, isAlive } from '../supervision/processes.js';
import type { Supervisor } from '../supervision/supervisor.js';
import { checkPlan } from './checkers.js';
import { generationOf, haproxyFiles, haproxyFixedFiles } from './haproxy.js';
import { nginxErrorPages, nginxFiles } from './nginx.js';
import { type FrontEndFiles, type Plan, following, makingDoWith, planFor } from './plan.js';
import { reloadHaproxy, reloadNginx } from './reloads.js';

/** Shorter than the command waits, so that it can say what became of the change. */
const START_DEADLINE = 60_000;

/** The traffic rules in effect, and the way to change them under load. */
export class LiveTraffic {
  private lastChange: Promise<unknown> = Promise.resolve();
  /** Web processes that no plan needs any more, and that are finishing their requests. */
  private leaving: WebProcess[] = [];
  /** nginx's and HAProxy's workers from before a reload, which may still send to them. */
  private oldWorkers: ProcessId[] = [];

  constructor(
    private readonly host: Host,
    private readonly supervisor: Supervisor,
    private files: FrontEndFiles,
    public plan: Plan,
  ) {}

  /** Nothing is sent to a process before it has started, and none is stopped until nothing is sent to it. */
  apply(): Promise<void> {
    return this.inTurn(async () => {
      const { site } = this.host;
      const before = this.plan;
      const inUse = [...before.ports.webProcesses, ...this.leaving];
      const next = await this.checkedPlan(inUse).catch((error: Error) => {
        throw new SetupProblem(
          `${error.message}\nNothing was changed. Mend the file or undo the edit, since the next start reads it too.`,
        );
      });

      const added = without(next.ports.webProcesses, inUse);
      try {
        // A process takes many seconds to start on a busy machine, so the rules do not wait for it.
        const oldWorkers = await this.switchTo(makingDoWith(inUse, next));
        await this.supervisor.start(
          ...webServers(site, added).map((server) => ({ ...server, startDeadline: START_DEADLINE })),
        );
        oldWorkers.push(...(await this.switchHaproxyTo(next)));
        this.plan = next;
        this.retire(without(inUse, next.ports.webProcesses), oldWorkers);
      } catch (error) {
        this.plan = following(next, before);
        const outcome = await this.switchTo(this.plan).then(
          () => 'The old rules are back in effect.',
          () => 'The old rules could not be put back either. Run: keepsake doctor',
        );
        await this.supervisor.remove(...added.map(({ name }) => name));
        throw new SetupProblem(`${(error as Error).message}\n${outcome}`);
      }
    });
  }

  /** nginx reads its pages for each request, and HAProxy when it is reloaded. */
  replaceFiles(files: FrontEndFiles): Promise<void> {
    return this.inTurn(async () => {
      if (JSON.stringify(files.errorPages) === JSON.stringify(this.files.errorPages)) return;
      [this.files, this.plan] = [files, { ...this.plan, repaintedAt: Date.now() }];
      const { folder } = this.host.site;
      if (this.host.site.isHere('front-end')) writeFiles(folder.path('nginx'), nginxErrorPages(files));
      writeFiles(folder.path('haproxy'), haproxyFixedFiles(files));
      this.retire(this.leaving, await this.switchHaproxyTo(this.plan));
    });
  }

  private async checkedPlan(inUse: WebProcess[]): Promise<Plan> {
    const { site } = this.host;
    const next = planFor(site, readTraffic(site.folder), {
      ...this.plan,
      ports: { ...this.plan.ports, webProcesses: inUse },
    });
    checkPriorities(site, next.ports.webProcesses, inUse);
    await checkPlan(site, next, this.files);
    await this.checkNewPorts(next);
    return next;
  }

  private async checkNewPorts({ queues, ports }: Plan): Promise<void> {
    if (this.host.site.settings.servers.haproxy) return;
    const held = [...this.plan.queues, ...this.plan.retired.queues].map(({ address }) => address);
    for (const { name } of queues.filter(({ address }) => !held.includes(address))) {
      const port = ports.queues.get(name)!;
      if (!(await isPortFree(port))) throw new SetupProblem(`Port ${port}, for the queue ${name}, is already in use.`);
    }
  }

  /** A server that is not running reads the new files when it starts. */
  private async switchTo(plan: Plan): Promise<ProcessId[]> {
    const { site } = this.host;
    const oldHaproxy = await this.switchHaproxyTo(plan);
    if (!site.isHere('front-end')) return oldHaproxy;
    writeFiles(site.folder.path('nginx'), nginxFiles(site, plan, this.files));
    const nginx = await this.supervisor.processOf('nginx');
    return [...oldHaproxy, ...(nginx ? await reloadNginx(site, nginx) : [])];
  }

  private async switchHaproxyTo(plan: Plan): Promise<ProcessId[]> {
    const { site } = this.host;
    writeFiles(site.folder.path('haproxy'), haproxyFiles(site, plan));
    const haproxy = await this.supervisor.processOf('haproxy');
    return haproxy ? reloadHaproxy(site, haproxy, generationOf(site, plan)) : [];
  }

  private retire(surplus: WebProcess[], oldWorkers: ProcessId[]): void {
    this.leaving = surplus;
    this.oldWorkers = [...this.oldWorkers, ...oldWorkers].filter(isAlive);
    // An HAProxy that runs elsewhere is reloaded by its operator, at a time that we cannot know.
    if (surplus.length > 0 && !this.host.site.settings.servers.haproxy) void this.stopLeavingWhenIdle();
  }

  private async stopLeavingWhenIdle(): Promise<void> {
    while (this.leaving.length > 0) {
      await setTimeout(200);
      await this.inTurn(async () => {
        if (this.oldWorkers.some(isAlive)) return;
        await this.supervisor.remove(...this.leaving.splice(0).map(({ name }) => name));
      });
    }
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.lastChange.then(change);
    this.lastChange = done.catch(() => {});
    return done;
  }
}

/** Linux lets only root raise a priority again, so a process keeps the one that it began with. */
function checkPriorities(site: Site, wanted: WebProcess[], running: WebProcess[]): void {
  const changed = wanted.find(({ pool, lowPriority }) =>
    running.some((process) => process.pool === pool && process.lowPriority !== lowPriority),
  );
  if (!changed) return;
  const [file, setting] = [site.folder.path('traffic.yml'), ['pools', changed.pool, 'lowPriority']];
  throw new SetupProblem(
    `${file}, line ${lineOf(file, setting)}: ${setting.join('.')}: a running pool keeps its priority. Move its queues to another pool, or restart the site.`,
  );
}

function without(processes: WebProcess[], others: WebProcess[]): WebProcess[] {
  return processes.filter(({ name }) => !others.some((other) => other.name === name));
}
