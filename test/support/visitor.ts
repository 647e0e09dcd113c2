import { randomInt } from 'node:crypto';
import { globalAgent, request } from 'node:http';
import { load } from 'cheerio';
import { CookieJar } from 'tough-cookie';

/** A response, parsed. */
export class Page {
  private parsed;
  private decoded;

  constructor(
    readonly path,
    readonly status,
    readonly headers,
    readonly bytes,
  ) {}

  get html() {
    return (this.decoded ??= new TextDecoder().decode(this.bytes));
  }

  get $() {
    return (this.parsed ??= load(this.html));
  }

  /** What nginx's page cache did: HIT, MISS, REVALIDATED, EXPIRED, STALE or BYPASS. */
  get cache() {
    return this.headers['x-cache-status'];
  }

  get text() {
    return this.textOf('#main');
  }

  /** Round trips made for this page: `{ sql, memcached, search, urlClass, port }`. */
  get cost() {
    return JSON.parse(this.headers['x-keepsake-cost']);
  }

  /** The ids of the works that the page lists, in order. */
  get listed() {
    return [...this.$('li.work.blurb[id]')].map((item) => Number(item.attribs.id.replace('work_', '')));
  }

  textOf(selector) {
    return this.$(selector).text().replace(/\s+/g, ' ').trim();
  }

  textsOf(selector) {
    return [...this.$(selector)].map((node) => this.textOf(node));
  }

  valueOf(name) {
    return this.$(`#main [name="${name}"]`).val();
  }

  /** What a browser would send on pressing a button of this page, after typing `values`. */
  formFor(buttonText, values = {}, within = '#main') {
    const button = this.$(within)
      .find('button:not([disabled]), input[type=submit]')
      .filter((_, node) => (this.textOf(node) || node.attribs.value) === buttonText);
    if (button.length !== 1)
      throw new Error(`${button.length} buttons read "${buttonText}" on ${this.path}: ${this.text.slice(0, 300)}`);
    const form = button.closest('form');
    const fields = new URLSearchParams(form.serializeArray().map(({ name, value }) => [name, value]));

    for (const [name, value] of Object.entries(values)) {
      if (form.find(`[name="${name}"]`).length === 0) throw new Error(`The form on ${this.path} has no field ${name}`);
      fields.delete(name);
      for (const one of [value].flat()) fields.append(name, String(one));
    }
    if (button.attr('name')) fields.set(button.attr('name'), button.attr('value'));
    return {
      method: form.attr('method') ?? 'get',
      action: button.attr('formaction')?.split('#')[0] ?? form.attr('action'),
      fields,
    };
  }
}

/** Someone with a browser that runs no scripts. Each has cookies and a loopback address of their own. */
export class Visitor {
  readonly cookies = new CookieJar();
  page!: Page;
  private tokens = new Map();

  constructor(
    readonly siteUrl,
    readonly address = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`,
  ) {}

  /** Opens a page, following redirects. */
  async visit(path) {
    return this.follow(await this.send('GET', path));
  }

  async click(linkText, within = 'body') {
    const link = this.page
      .$(within)
      .find('a')
      .filter((_, node) => this.page.textOf(node) === linkText);
    if (link.length === 0) throw new Error(`No link reads "${linkText}" on ${this.page.path}`);
    return this.visit(link.attr('href').split('#')[0] || this.page.path);
  }

  /** Fills in a form of the current page, and presses its button. */
  async submit(buttonText, values = {}, within = '#main') {
    const { method, action, fields } = this.page.formFor(buttonText, values, within);
    return method === 'get'
      ? this.visit(`${action}?${fields.toString()}`)
      : this.follow(await this.send('POST', action, { body: fields.toString() }));
  }

  /** The same with files, each `[field, name, content]`. */
  async upload(buttonText, files, values = {}) {
    const { action, fields } = this.page.formFor(buttonText, values);
    const form = new FormData();
    for (const [name, value] of fields) form.append(name, value);
    for (const [field, name, content] of files) form.append(field, new Blob([content]), name);
    const encoded = new Response(form);
    const headers = { 'content-type': encoded.headers.get('content-type') };
    return this.follow(
      await this.send('POST', action, { body: Buffer.from(await encoded.arrayBuffer()) as never, headers }),
    );
  }

  /** Posts fields as a script would, with the visitor's token. Redirects are not followed. */
  async post(path, fields = {}, headers = {}) {
    const login = /keepsake_session=[^;]*/.exec(await this.cookies.getCookieString(this.siteUrl))?.[0];
    if (!this.tokens.has(login))
      this.tokens.set(login, JSON.parse((await this.send('GET', '/token_dispenser.json')).html).token);
    const token = this.tokens.get(login);
    return this.send('POST', path, {
      body: new URLSearchParams({ authenticity_token: token, ...fields }).toString(),
      headers,
    });
  }

  async logIn({ username, password }) {
    await this.visit('/users/login');
    return this.submit('Log in', { 'user[login]': username, 'user[password]': password });
  }

  /** One request, with the path sent exactly as given. */
  async send(method, path, { body = '', headers = {}, agent = globalAgent } = {}) {
    const cookie = await this.cookies.getCookieString(this.siteUrl);
    const form = body && {
      'content-type': 'application/x-www-form-urlencoded',
      'content-length': Buffer.byteLength(body),
    };
    const options = {
      method,
      path,
      localAddress: this.address,
      agent,
      headers: { ...(cookie && { cookie }), ...form, ...headers },
    };
    const response = await new Promise<import('node:http').IncomingMessage>((resolve, reject) => {
      request(this.siteUrl, options, resolve).on('error', reject).end(body);
    });
    for (const sent of response.headers['set-cookie'] ?? []) await this.cookies.setCookie(sent, this.siteUrl);
    return new Page(path, response.statusCode, response.headers, Buffer.concat(await response.toArray()));
  }

  private async follow(page): Promise<Page> {
    this.page = page;
    return page.headers.location ? this.follow(await this.send('GET', page.headers.location.split('#')[0])) : page;
  }
}
