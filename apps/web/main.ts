import { SiteFace } from '#archive/settings';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { Flags } from '#platform/flags';
import { RedisConnections } from '#platform/redis';
import { createWebServer } from './src/web-server.js';

const server = await createWebServer(Site.fromEnvironment());
await server.init();
await server.get(RedisConnections).connect();
await server.get(Flags).follow();
void server.get(SiteFace).follow();
server.get(Database).watch.start();
await server.listen(Number(process.argv[2]), '127.0.0.1');

process.once('SIGTERM', () => void server.close().finally(() => process.exit()));
process.send?.('ready');
