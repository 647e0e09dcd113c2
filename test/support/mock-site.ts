import { once } from 'node:events';
import { createServer } from 'node:http';

export const MOCK_SITE_HOST = '127.0.0.77';

/** A web site on loopback. `pages` maps a path to its HTML, or to a function that answers for itself. */
export async function mockSite(pages, host = MOCK_SITE_HOST) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const page = pages[request.url] ?? pages[request.url.split('?')[0]];
    if (typeof page === 'function') return page(response, request);
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  await once(server.listen(0, host), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://${host}:${(server.address() as { port: number }).port}`, asked, close };
}
