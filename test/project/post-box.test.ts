import { once } from 'node:events';
import { SMTPServer } from 'smtp-server';
import { expect, it, onTestFinished } from 'vitest';
import { DataFolder, Site, readSettings } from '#platform/config';
import { PostBox } from '../../dist/libs/platform/mail/post-box.js';
import { newDataFolder } from '../support/commands.js';

it.each([
  ['', []],
  ['?requireTLS=false', ['secret']],
])('sends a password to a server with no TLS only if told to, as by "%s" or not', async (option, expected) => {
  const passwords = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ password }, _session, done) => done(new Error(`Refused ${passwords.push(password)}`)),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const data = newDataFolder({ mail: { smtp: `smtp://me:secret@127.0.0.1:${server.server.address().port}${option}` } });
  const folder = new DataFolder(data.path);
  const box = new PostBox(new Site(folder, readSettings(folder), { port: 3000, firstPrivatePort: 20_000 }));
  onTestFinished(() => [box.close(), server.close(), data.remove()]);

  const mail = {
    id: 1,
    mailKey: 'one',
    createdAt: new Date(),
    recipient: 'to@example.com',
    subject: 'Hello',
    html: 'Hi',
  };
  await expect(box.post(mail)).rejects.toThrow(/STARTTLS|Refused/);
  expect(passwords).toEqual(expected);
});
