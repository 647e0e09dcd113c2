import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { OpenSearchInstall } from '../install/opensearch.js';
import type { Command } from '../run-program.js';
import { type Host, type Server, serverFolder } from './server.js';

const LOGGING = `
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%-5p][%c{1.}] %m%n
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
# Its warnings about failed requests quote what people searched for.
logger.requests.name = rest.suppressed
logger.requests.level = off
`;

/** Loading only these of its two dozen modules saves OpenSearch time and memory. */
const MODULES = ['analysis-common', 'lang-painless', 'parent-join', 'reindex', 'transport-netty4'];

/**
 * What OpenSearch 3.5's own launcher passes, which takes it four runs of Java to work out. Its garbage log and heap dump
 * are left out: a dump would hold what people searched for.
 */
const JAVA_OPTIONS = [
  '-Xss1m',
  '-XX:+UseG1GC',
  '-XX:G1ReservePercent=25',
  '-XX:InitiatingHeapOccupancyPercent=30',
  '-XX:+ExitOnOutOfMemoryError',
  '-Djava.awt.headless=true',
  '-Djava.locale.providers=SPI,CLDR',
  '-Djna.nosys=true',
  '-Dio.netty.noUnsafe=true',
  '-Dio.netty.noKeySetOptimization=true',
  '-Dio.netty.recycler.maxCapacityPerThread=0',
  '-Dio.netty.allocator.numDirectArenas=0',
  '-Dlog4j.shutdownHookEnabled=false',
  '-Dlog4j2.disable.jmx=true',
  '-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1',
  '-Dopensearch.distribution.type=tar',
  '--add-modules=jdk.incubator.vector',
];

export async function searchServer(host: Host, { home, javaHome }: OpenSearchInstall): Promise<Server> {
  const { site, user } = host;
  const port = site.ports.search;
  const settings = {
    'cluster.name': 'keepsake',
    'node.name': 'keepsake',
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': site.ports.searchTransport,
    // With one node there is nowhere to move shards to, and the watermarks would only make the index read-only.
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  const folder = await serverFolder(host, 'search', {
    'config/opensearch.yml': stringify(settings),
    'config/log4j2.properties': LOGGING,
    'data/': '',
    'logs/': '',
    'plugins/': '',
    'temp/': '',
  });

  linkModules(home, folder);
  await user.takeOver(join(folder, 'modules'));

  const { memory, javaOptions } = site.settings.search;
  const java: Command = [
    join(javaHome, 'bin/java'),
    ...JAVA_OPTIONS,
    ...javaOptions,
    `-Xms${memory}`,
    `-Xmx${memory}`,
    `-javaagent:${join(home, 'agent/opensearch-agent.jar')}`,
    `-Djava.io.tmpdir=${join(folder, 'temp')}`,
    `-Dopensearch.path.home=${folder}`,
    `-Dopensearch.path.conf=${join(folder, 'config')}`,
    `--class-path=${join(home, 'lib/*')}`,
    'org.opensearch.bootstrap.OpenSearch',
  ];
  return {
    name: 'search',
    layer: 'store',
    port,
    cwd: folder,
    command: user.command(java),
    isReady: () => isHealthy(port),
    lowPriority: true,
    stopGrace: 15_000,
  };
}

function linkModules(home: string, folder: string): void {
  rmSync(join(folder, 'modules'), { recursive: true, force: true });
  mkdirSync(join(folder, 'modules'));
  for (const name of MODULES) symlinkSync(join(home, 'modules', name), join(folder, 'modules', name));
}

async function isHealthy(port: number): Promise<boolean> {
  const url = `http://127.0.0.1:${port}/_cluster/health?wait_for_status=yellow&timeout=1s`;
  const response = await fetch(url, { signal: AbortSignal.timeout(3000) }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ?? false;
}
