import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { OpenSearchInstall } from '../install/opensearch.js';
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
    'path.data': site.folder.path('search/data'),
    'path.logs': site.folder.path('search/logs'),
    // With one node there is nowhere to move shards to, and the watermarks would only make the index read-only.
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  // The shipped options write into the program's own folder, and a heap dump would hold what people searched for.
  const javaOptions = readFileSync(join(home, 'config/jvm.options'), 'utf8').replace(
    /^.*(?:gc\.log|HeapDump|ErrorFile|-Xm[sx]).*$/gm,
    '',
  );
  const folder = await serverFolder(host, 'search', {
    'config/opensearch.yml': stringify(settings),
    'config/jvm.options': javaOptions,
    'config/log4j2.properties': LOGGING,
    'data/': '',
    'logs/': '',
    'temp/': '',
  });

  const { memory } = site.settings.search;
  return {
    name: 'search',
    layer: 'store',
    port,
    cwd: folder,
    command: user.command([join(home, 'bin/opensearch')]),
    environment: {
      OPENSEARCH_JAVA_HOME: javaHome,
      OPENSEARCH_PATH_CONF: join(folder, 'config'),
      OPENSEARCH_TMPDIR: join(folder, 'temp'),
      OPENSEARCH_JAVA_OPTS: `-Xms${memory} -Xmx${memory} -XX:+ExitOnOutOfMemoryError`,
    },
    isReady: () => isHealthy(port),
    stopGrace: 15_000,
  };
}

async function isHealthy(port: number): Promise<boolean> {
  const url = `http://127.0.0.1:${port}/_cluster/health?wait_for_status=yellow&timeout=1s`;
  const response = await fetch(url, { signal: AbortSignal.timeout(3000) }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ?? false;
}
