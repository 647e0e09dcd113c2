import { expect } from 'vitest';
import { AccessTokens, SCOPES } from '#archive/users';
import { unique } from './given.js';
import { site } from './site.js';

/** A program that calls the API: `api.get('works/1')`, `api.patch('works/1', { title })`. Replies have their JSON as `json`. */
export function program(token = null, root = '/api/v1/') {
  const visitor = site.guest();
  const call =
    (method) =>
    async (path, body?, headers = {}) => {
      const reply = await visitor.send(method, path.startsWith('http') ? path.replace(site.url, '') : root + path, {
        body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
        headers: {
          ...(token && { authorization: `Bearer ${String(token)}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...headers,
        },
      });
      return Object.assign(reply, { json: reply.html ? JSON.parse(reply.html) : null });
    };
  const get = (path, headers = {}) => call('GET')(path, undefined, headers);
  return {
    token,
    get,
    post: call('POST'),
    patch: call('PATCH'),
    delete: call('DELETE'),
    /** Every item of a list, by following `next`. */
    async all(path) {
      const items = [];
      for (let next = path; next;) {
        const { status, json } = await get(next);
        expect(status, JSON.stringify(json)).toBe(200);
        items.push(...json.items);
        next = json.next;
      }
      return items;
    },
  };
}

export async function programOf(account, scopes = Object.keys(SCOPES)) {
  return program(await site.app.get(AccessTokens).create(account, { name: unique('Program '), scopes }));
}
