import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import cookies from '@fastify/cookie';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { fastify, type FastifyReply } from 'fastify';
import { preferencesOf } from '#archive/users';
import { PlatformModule } from '#platform';
import type { Site } from '#platform/config';
import { inLanguage } from '#platform/i18n';
import { measureCost } from '#platform/logging';
import { isDraining } from '#platform/maintenance';
import { plainErrorPage } from './frame/error-pages.js';
import { LANGUAGE_COOKIE } from './http/cookies.js';
import { API_PATH } from './http/request-body.js';
import { securityHeaders } from './http/security-headers.js';
import { beginVisit } from './http/visit.js';
import { WebModule } from './web.module.js';

/** Longer than HAProxy keeps a connection, so that it never sends a request down one that we are closing. */
const KEEP_ALIVE = 120_000;

/** The API takes no cookies, so a page on any site may call it. */
const FOR_ANY_ORIGIN = new Map([
  ['Access-Control-Allow-Origin', '*'],
  ['Access-Control-Expose-Headers', 'ETag, Link, Location, Retry-After'],
]);
const PREFLIGHT = {
  'Access-Control-Allow-Methods': 'GET, POST, PATCH, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, If-None-Match',
  'Access-Control-Max-Age': '86400',
};

export async function createWebServer(site: Site): Promise<NestFastifyApplication> {
  const instance = fastify({
    serverFactory: (route) => httpServer(site, route),
    // A tag's name, percent-encoded, can be long.
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 4000 },
    frameworkErrors: (_error, _request, reply: FastifyReply) =>
      void reply.status(400).type('text/html; charset=utf-8').send(plainErrorPage(site, 400)),
  });
  // The body has been read by the time Fastify sees the request.
  instance.removeAllContentTypeParsers();
  instance.addContentTypeParser('*', (_request, _payload, done) => done(null));
  await instance.register(cookies, { secret: site.secrets.signing });

  const options = { bodyParser: false, logger: ['fatal' as const], abortOnError: false };
  return NestFactory.create<NestFastifyApplication>(
    PlatformModule.for(site, [WebModule]),
    new FastifyAdapter(instance),
    options,
  );
}

/** A form can name its real method in `_method`, so it is read before the route is chosen. */
function httpServer(site: Site, route: (request: IncomingMessage, response: ServerResponse) => void): Server {
  const headers = new Map(Object.entries(securityHeaders(site)));
  return createServer({ keepAliveTimeout: KEEP_ALIVE, maxHeaderSize: 65_536 }, (request, response) => {
    // HAProxy's check. Whatever comes through nginx has a class.
    if (request.url === '/alive' && !request.headers['x-url-class']) {
      const isFromAnotherHost = 'x-keepsake-gate' in request.headers;
      return void response.writeHead(isFromAnotherHost && isDraining(site.folder) ? 404 : 200).end();
    }
    response.setHeaders(headers);
    if (API_PATH.test(request.url ?? '')) {
      response.setHeaders(FOR_ANY_ORIGIN);
      if (request.method === 'OPTIONS') return void response.writeHead(204, PREFLIGHT).end();
    }
    measureCost((cost) => {
      beginVisit(request, cost).then(
        (visit) =>
          inLanguage(
            () => (!visit.isApi && preferencesOf(visit.viewer).language) || visit.cookies[LANGUAGE_COOKIE],
            () => route(request, response),
            'forInterface',
          ),
        () => response.destroy(),
      );
    });
  });
}
