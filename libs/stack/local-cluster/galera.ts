import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SetupProblem } from '#platform/config';
import { nodeState, nodeStates } from '../database/galera-state.js';
import { createDataFiles, mariadbCommand, mariadbFolder, mariadbIn } from '../database/mariadb.js';
import { runProgram } from '../run-program.js';
import { type Host, type Server, serverFolder } from '../servers/server.js';
import type { Supervisor } from '../supervision/supervisor.js';
import { storePorts } from './layout.js';

interface GaleraNode {
  name: string;
  folder: string;
  index: number;
  port: number;
  /** Only one program at a time can open the data files. */
  lastLookUp: Promise<unknown>;
}

/** Three Galera nodes on loopback. The first has the folder of the single MariaDB, so a site can grow into a cluster. */
export class LocalGalera {
  private nodes: GaleraNode[] = [];

  constructor(
    private readonly host: Host,
    private readonly supervisor: Supervisor,
  ) {}

  async start(signal?: AbortSignal): Promise<void> {
    this.nodes = await Promise.all([0, 1, 2].map((index) => this.prepare(index)));
    if (!this.nodes.some(hasData)) await createDataFiles(this.host, this.nodes[0]!.folder, signal);
    await this.formCluster();
  }

  /** After the quorum is lost. Returns the name of the node that the cluster has begun again from, or null if there was no need. */
  async recover(): Promise<string | null> {
    if ((await nodeStates(this.host.site)).some(({ isWell }) => isWell)) return null;
    await this.supervisor.remove(...this.nodes.map(({ name }) => name));
    return (await this.formCluster()).name;
  }

  /** Every node is stopped, and so can be asked how far it got. The one that got furthest has all that was acknowledged. */
  private async formCluster(): Promise<GaleraNode> {
    const candidates = this.nodes.filter(hasData);
    const positions = await Promise.all(candidates.map((node) => this.positionOf(node)));
    const counts = positions.map((position) => Number(position?.split(':')[1] ?? -1));
    const first = candidates[counts.indexOf(Math.max(...counts))]!;
    const others = this.nodes.filter((node) => node !== first);

    if (!others.every(hasData)) {
      // A copy of stopped files is far quicker than the one that Galera would make. They need a place in its history first.
      await this.supervisor.start(this.serverOf(first, { isFounder: true }));
      await this.supervisor.remove(first.name);
      for (const node of others) if (!hasData(node)) await copyData(first, node);
    }
    for (const { folder } of this.nodes) rmSync(join(folder, 'data/gvwstate.dat'), { force: true });
    await this.supervisor.start(this.serverOf(first, { isFounder: true }));
    await this.supervisor.start(...others.map((node) => this.serverOf(node, { isFounder: false })));
    return first;
  }

  private serverOf(node: GaleraNode, { isFounder }: { isFounder: boolean }): Server {
    let isToFound = isFounder;
    return {
      ...mariadbIn(this.host, node.folder),
      name: node.name,
      port: node.port,
      isReady: async () => (await nodeState(this.host.site, node.index)).isWell,
      // One that is waiting for a quorum ignores the request to stop.
      stopGrace: 20_000,
      moreArguments: async () => {
        // A node that has lost its files begins with an empty folder, and is sent a copy.
        if (!hasData(node)) await serverFolder(this.host, basename(node.folder), { 'data/': '' });
        // Without its position, a node that has crashed would need a whole new copy.
        const position = await this.positionOf(node);
        const options = position ? [`--wsrep-start-position=${position}`] : [];
        // Only once. A node that founded a cluster whenever it restarted would split the site in two.
        if (!isToFound) return options;
        isToFound = false;
        const state = join(node.folder, 'data/grastate.dat');
        if (existsSync(state))
          writeFileSync(state, readFileSync(state, 'utf8').replace('safe_to_bootstrap: 0', 'safe_to_bootstrap: 1'));
        return [...options, '--wsrep-new-cluster'];
      },
    };
  }

  /** The cluster's id and the number of the node's last transaction. Null if it has never been in a cluster, or has half a copy. */
  private positionOf(node: GaleraNode): Promise<string | null> {
    const lookUp = async (): Promise<string | null> => {
      const state = join(node.folder, 'data/grastate.dat');
      if (!existsSync(state) || existsSync(join(node.folder, 'data/sst_in_progress'))) return null;
      const [, id, count] = /^uuid:\s*(\S+)\nseqno:\s*(\d+)/m.exec(readFileSync(state, 'utf8')) ?? [];
      if (id) return `${id}:${count}`;

      const output = await runProgram(mariadbCommand(this.host, node.folder, '--wsrep-recover', '--log-warnings=2'), {
        cwd: node.folder,
      });
      const position = /Recovered position: ([\da-f-]+:-?\d+)/.exec(output)?.[1];
      if (!position) throw new SetupProblem(`${node.name} could not say how far it had got.`);
      return position;
    };
    const position = node.lastLookUp.then(lookUp);
    node.lastLookUp = position.catch(() => {});
    return position;
  }

  private async prepare(index: number): Promise<GaleraNode> {
    const { address, secrets } = this.host.site;
    const all = storePorts(address.firstPrivatePort).galera;
    const [name, ports] = [`mariadb-${index + 1}`, all[index]!];
    const options = {
      port: ports.sql,
      'log-slave-updates': 1,
      'innodb-autoinc-lock-mode': 2,
      'wsrep-on': 1,
      'wsrep-provider': '/usr/lib/galera/libgalera_smm.so',
      'wsrep-mode': 'REQUIRED_PRIMARY_KEY,STRICT_REPLICATION',
      'wsrep-cluster-name': `keepsake-${address.firstPrivatePort}`,
      'wsrep-cluster-address': `gcomm://${all.map(({ group }) => `127.0.0.1:${group}`).join(',')}`,
      'wsrep-node-name': name,
      'wsrep-node-address': `127.0.0.1:${ports.group}`,
      'wsrep-provider-options': [
        `gmcast.listen_addr=tcp://127.0.0.1:${ports.group}`,
        `ist.recv_addr=127.0.0.1:${ports.catchUp}`,
        `ist.recv_bind=127.0.0.1:${ports.catchUp}`,
        'gcache.size=128M',
      ].join(';'),
      'wsrep-slave-threads': 2,
      'wsrep-sst-method': 'mariabackup',
      'wsrep-sst-auth': `backup:${secrets.mariadb}`,
      'wsrep-sst-receive-address': `127.0.0.1:${ports.copy}`,
    };
    const folder = await mariadbFolder(this.host, index === 0 ? 'mariadb' : name, options, {
      sst: { sockopt: ',bind=127.0.0.1' },
      // The script that copies a node would look for the socket in the wrong folder.
      mariabackup: { host: '127.0.0.1', port: ports.sql },
    });
    return { name, folder, index, port: ports.sql, lastLookUp: Promise.resolve() };
  }
}

function hasData({ folder }: GaleraNode): boolean {
  return existsSync(join(folder, 'data/mysql'));
}

async function copyData(from: GaleraNode, to: GaleraNode): Promise<void> {
  for (const remains of ['data', 'data.new']) rmSync(join(to.folder, remains), { recursive: true, force: true });
  await runProgram(['cp', '--archive', join(from.folder, 'data'), join(to.folder, 'data.new')]);
  renameSync(join(to.folder, 'data.new'), join(to.folder, 'data'));
}
