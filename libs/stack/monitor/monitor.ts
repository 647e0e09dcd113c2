import { type Socket, createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type Server, type ServerResponse, createServer } from 'node:http';
import { type Site, SetupProblem } from '#platform/config';
import { Busiest } from './busiest.js';
import { History } from './history.js';
import { Metrics } from './metrics.js';
import { takeReadings } from './readings.js';
import { parseReport } from './reports.js';

const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;

/** Hears of every request from nginx, and serves /metrics and /health on a private port. It stores nothing. */
export class Monitor {
  readonly busiest = new Busiest();
  readonly history = new History();
  private readonly metrics = new Metrics();
  // Over UDP, so that nginx never waits for us. If we fall behind, reports are dropped.
  private readonly reports: Socket = createSocket({ type: 'udp4', recvBufferSize: RECEIVE_BUFFER_BYTES }, (message) =>
    this.hear(message),
  );
  private readonly server: Server = createServer(({ url = '' }, response) => {
    this.answer(url.split('?')[0], response).catch(() => response.destroy());
  });

  constructor(private readonly site: Site) {}

  async start(): Promise<void> {
    const { host, port } = this.site.metricsAddress;
    try {
      await once(this.reports.bind(this.site.ports.monitor, '127.0.0.1').unref(), 'listening');
      await once(this.server.listen(port, host).unref(), 'listening');
    } catch (error) {
      throw new SetupProblem(
        `Cannot listen for metrics: ${(error as Error).message}. See metrics.port in keepsake.yml.`,
      );
    }
    // Metrics are not worth stopping the site for.
    for (const listener of [this.reports, this.server]) listener.on('error', () => {});
  }

  private hear(message: Buffer): void {
    const report = parseReport(message.toString('latin1'));
    if (!report) return;
    this.metrics.count(report);
    this.busiest.count(report);
    this.history.count(report);
  }

  private async answer(path: string | undefined, response: ServerResponse): Promise<void> {
    if (path === '/metrics') {
      const text = await this.metrics.text(await takeReadings(this.site));
      response.writeHead(200, { 'Content-Type': this.metrics.contentType }).end(text);
    } else if (path === '/health') {
      const { answering } = await takeReadings(this.site);
      const ok = Object.values(answering).every(Boolean);
      response.writeHead(ok ? 200 : 503, { 'Content-Type': 'application/json' }).end(JSON.stringify({ ok, answering }));
    } else {
      response.writeHead(404).end('Try /metrics or /health.\n');
    }
  }
}
