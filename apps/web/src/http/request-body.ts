import type { IncomingMessage } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { Busboy, type BusboyHeaders } from '@fastify/busboy';

/** Room for a chapter well past its limit, even in a script that takes nine bytes a character to send. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** For the import page alone. nginx/server.conf.hbs names the same path. */
export const MAX_UPLOAD_BYTES = 100_000_000;
const UPLOAD_PATH = /^\/works\/import\/?(?:\?|$)/;
export const API_PATH = /^\/api\/v\d+\/./;
const PUSH_PATH = /^\/websub\/callbacks\//;

const MAX_FIELDS = 20_000;

export interface UploadedFile {
  field: string;
  name: string;
  bytes: Buffer;
}

export interface Body {
  fields: URLSearchParams;
  files: UploadedFile[];
  bytes?: Buffer;
}

/** The status for a body that could not be read. */
export type BodyProblem = 400 | 411 | 413 | 415;

export async function readBody(request: IncomingMessage): Promise<Body | BodyProblem> {
  const { 'content-length': length = '0', 'content-type': type = '', 'transfer-encoding': encoding } = request.headers;
  // nginx collects the whole body first, so it always states the length.
  if (encoding) return 411;
  const isMultipart = /^multipart\/form-data\b/i.test(type);
  if (Number(length) > (isMultipart && UPLOAD_PATH.test(request.url ?? '') ? MAX_UPLOAD_BYTES : MAX_BODY_BYTES))
    return 413;
  if ([API_PATH, PUSH_PATH].some((path) => path.test(request.url ?? '')))
    return { fields: new URLSearchParams(), files: [], bytes: await buffer(request) };
  if (isMultipart) return readParts(request).catch(() => 400);

  const body = await text(request);
  if (body && !/^application\/x-www-form-urlencoded\b/i.test(type)) return 415;
  return body.split('&', MAX_FIELDS + 1).length > MAX_FIELDS ? 413 : { fields: new URLSearchParams(body), files: [] };
}

function readParts(request: IncomingMessage): Promise<Body | 413> {
  return new Promise((resolve, reject) => {
    const body: Body = { fields: new URLSearchParams(), files: [] };
    const parser = new Busboy({
      headers: request.headers as BusboyHeaders,
      limits: { parts: MAX_FIELDS, fieldSize: MAX_BODY_BYTES },
    });
    parser.on('field', (name, value, _isNameCut, isValueCut) =>
      isValueCut ? resolve(413) : body.fields.append(name, value),
    );
    parser.on('file', (field, stream, name) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
      // A file box that was left empty is sent with no name.
      stream.on('end', () => name && body.files.push({ field, name, bytes: Buffer.concat(chunks) }));
    });
    parser.on('partsLimit', () => resolve(413));
    parser.on('finish', () => resolve(body));
    parser.on('error', reject);
    request.on('error', reject).pipe(parser);
  });
}
