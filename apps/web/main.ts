import { Site } from '#platform/config';
import { createWebServer } from './src/web-server.js';

const server = await createWebServer(Site.fromEnvironment());
await server.listen(Number(process.argv[2]), '127.0.0.1');

process.once('SIGTERM', () => void server.close().finally(() => process.exit()));
process.send?.('ready');
