// Runs `keepsake setup` on a Debian machine that has no way out, against Debian's own test authority for certificates.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectPath } from '#platform/config';
import { ensureOpenSearch, ensureTypst, isRoot, runProgram } from '#stack';
import { programsFolder } from '../dist/libs/stack/install/programs.js';
import { addNode } from './debian.js';
import { withScratchFolder } from './demo-site.js';
import { withMachines } from './machines.js';
import { shown, until } from './timing.js';

const DOMAIN = 'archive.example';
const FOR_THE_SITE =
  `nginx haproxy memcached redis-server mariadb-server-core mariadb-client mariadb-backup age zstd percona-toolkit
  fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji certbot openssl`.split(/\s+/);
const FOR_THE_DRILL = ['pebble', 'curl', 'ca-certificates', 'openssl', 'expect'];

const PEBBLE = {
  listenAddress: '127.0.0.1:14000',
  managementListenAddress: '127.0.0.1:15000',
  certificate: '/usr/local/share/ca-certificates/pebble.crt',
  privateKey: '/srv/pebble.key',
  httpPort: 80,
  tlsPort: 443,
};
const MAIL_SERVER = `new (require('smtp-server').SMTPServer)({ authOptional: true, hideSTARTTLS: true,
  onData: (mail, _, done) => mail.on('end', done).pipe(require('fs').createWriteStream('/srv/mail', { flags: 'a' })) }).listen(2525, '127.0.0.1')`;
const SETUP = '/root/keepsake/bin/keepsake setup --acme-server https://localhost:14000/dir';
const ANSWERS = {
  'such as archive': `https://${DOMAIN.toUpperCase()}/`,
  'for alerts': 'keeper@example.com',
  'SMTP server': '127.0.0.1:2525',
  'Its login': '',
  'comes from': '',
  'backups go': '/var/backups/keepsake',
};

const run = (...command) => runProgram(command);

export function setUpAsAService({ must }) {
  if (!isRoot()) return must('this drill boots a container, and so needs root', false);
  const drill = async ({ machines: [host] }) => {
    await furnish(host);
    const start = performance.now();
    const output = await host.run('expect /srv/answers');
    must(
      `setup asks its questions, and ends in ${shown(performance.now() - start)}`,
      output.includes('A test mail is'),
    );
    must('the test mail arrives', (await host.run('cat /srv/mail')).includes('Nothing is wrong'));

    await host.run('curl -sk https://127.0.0.1:15000/roots/0 >/srv/root.pem');
    const get = (url) => host.run(`curl -sSL --cacert /srv/root.pem '${url}'`).catch((error) => error.message);
    const isUp = async () => (await get(`http://${DOMAIN}/`)).includes('Stories worth keeping');
    must('HTTP leads to HTTPS, with a certificate from the authority', await isUp());
    must('the link makes the first admin', (await get(/https:\S+first\?\S+/.exec(output)[0])).includes('first admin'));
    const owners = await host.run('ps -o user:20= -C nginx,haproxy,mariadbd,java,redis-server,memcached | sort -u');
    must(`the servers run as: ${owners.trim()}`, owners.trim() === 'keepsake');

    const serial = () =>
      host.run(`openssl s_client -connect ${DOMAIN}:443 </dev/null 2>&1 | openssl x509 -noout -serial`);
    const first = await serial();
    await host.run('certbot renew --force-renewal --no-random-sleep-on-renew');
    must('a renewed certificate is served with no restart', (await serial()) !== first && (await isUp()));

    const checking = await host.run('systemctl start keepsake-verify; journalctl -u keepsake-verify -o cat');
    must('the weekly check finds the backup good', checking.includes('The backup is good'));
    const enabled = await host.run('systemctl is-enabled keepsake keepsake-verify.timer certbot.timer | xargs');
    must('the service and both timers start with the machine', enabled.trim() === 'enabled enabled enabled');

    await host.run('echo >>/root/keepsake/apps/web/assets/site.js');
    await host.run('keepsake setup --yes --acme-server https://localhost:14000/dir');
    const releases = (await host.run('ls /opt/keepsake/releases')).trim().split('\n');
    must(`a second run asks nothing, and makes a second release: ${releases.join(', ')}`, releases.length === 2);
    must('the site is then up', await isUp());
    must('doctor finds no problem', (await host.run('keepsake doctor')).includes('No problems'));
    await host.run('systemctl kill --signal=KILL keepsake');
    must(`after kill -9 it is back in ${shown(await until(isUp))}`, true);
  };
  return withScratchFolder((scratch) => withMachines(1, scratch, drill, [...FOR_THE_SITE, ...FOR_THE_DRILL]));
}

/** Node, this checkout, the two programs that Debian lacks, and the servers that stand for the outside world. */
async function furnish({ root, run: inside }) {
  const { signal } = new AbortController();
  const [search, typst] = [await ensureOpenSearch(console.error, signal), await ensureTypst(console.error, signal)];
  const programs = [search.home, typst].map((path) =>
    join(programsFolder(), path.slice(programsFolder().length).split('/')[1]),
  );
  await addNode(root);
  await run('mkdir', '-p', join(root, 'opt/keepsake'));
  await run('cp', '--archive', ...programs, join(root, 'opt/keepsake'));
  await run('cp', '--archive', dirname(projectPath('package.json')), join(root, 'root/keepsake'));

  const script = Object.entries(ANSWERS).map(
    ([question, answer]) => `expect "${question}"; sleep 0.3; send "${answer}"; sleep 0.3; send "\\r"`,
  );
  writeFileSync(join(root, 'srv/answers'), ['set timeout 900', `spawn ${SETUP}`, ...script, 'expect eof'].join('\n'));
  writeFileSync(join(root, 'srv/pebble.json'), JSON.stringify({ pebble: PEBBLE }));
  writeFileSync(join(root, 'root/keepsake/mail.cjs'), MAIL_SERVER);
  await inside(`set -e
    apt-get install -y --no-install-recommends ${FOR_THE_DRILL.join(' ')}
    echo 127.0.0.1 ${DOMAIN} >>/etc/hosts
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout ${PEBBLE.privateKey} -out ${PEBBLE.certificate}
    update-ca-certificates
    systemd-run -E PEBBLE_VA_NOSLEEP=1 -E PEBBLE_WFE_NONCEREJECT=0 pebble -config /srv/pebble.json
    systemd-run /usr/local/bin/node /root/keepsake/mail.cjs`);
}
