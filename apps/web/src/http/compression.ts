import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import type { FastifyReply } from 'fastify';

/** Most pages are sent only once, so a higher level would not pay. */
const OPTIONS = { level: 1 };
/** Handing a page to another thread costs more than packing it, until it is long enough to hold up other requests. */
const LONGEST_PACKED_AT_ONCE = 500_000;

/** nginx always asks for gzip, and unpacks it for a client that cannot. Node packs faster than nginx does, and leaves the proxies less to copy. */
export function compressed(response: FastifyReply, body: string): string | Buffer | Promise<Buffer> {
  if (!body || response.request.headers['accept-encoding'] !== 'gzip') return body;
  response.header('Content-Encoding', 'gzip');
  return body.length > LONGEST_PACKED_AT_ONCE ? promisify(gzip)(body, OPTIONS) : gzipSync(body, OPTIONS);
}
