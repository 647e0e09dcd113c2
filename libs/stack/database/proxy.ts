import { configTemplate } from '../front-end/config-templates.js';
import { type Host, type Server, listens, programPath, serverFolder } from '../servers/server.js';
import { NODE_CHECK } from './galera-state.js';

const template = configTemplate('haproxy', 'database');

const COMMANDS = { quit: '\x01', query: '\x03' };
/** A login of protocol 4.1: its capabilities, the largest packet, the character set, and a filler. */
const LOGIN_HEADER = `\x82\x82\x08\x00\x00\x00\x00\x01\x21${'\0'.repeat(23)}`;

/** The HAProxy before Galera, with a port for writes and a port for reads. */
export async function databaseProxy(host: Host): Promise<Server> {
  const { ports, settings } = host.site;
  const configuration = template({
    nodes: settings.servers.galera,
    writePort: ports.databaseWrites,
    readPort: ports.databaseReads,
    check: {
      login: packet(1, `${LOGIN_HEADER}haproxy\0\0mysql_native_password\0`),
      query: packet(0, COMMANDS.query + NODE_CHECK),
      anyAnswer: hex('galera-'),
      goodAnswer: hex('galera-up'),
      quit: packet(0, COMMANDS.quit),
    },
  });
  return {
    name: 'haproxy-database',
    layer: 'database proxy',
    port: ports.databaseWrites,
    cwd: await serverFolder(host, 'haproxy-database', { 'haproxy.cfg': configuration }),
    command: host.user.command([programPath('haproxy'), '-db', '-f', 'haproxy.cfg']),
    isReady: () => listens(ports.databaseWrites),
  };
}

/** A packet of MariaDB's protocol begins with its length and its place in the exchange. */
function packet(place: number, body: string): string {
  const header = Buffer.from([0, 0, 0, place]);
  header.writeUIntLE(body.length, 0, 3);
  return header.toString('hex') + hex(body);
}

function hex(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString('hex');
}
