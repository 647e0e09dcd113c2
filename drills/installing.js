// Installs the committed code on a bare Debian, in each way that the docs give. It needs root and the network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { projectPath } from '#platform/config';
import { installMissing, isRoot, runProgram } from '#stack';
import { addMicromamba, addNode, debianImage } from './debian.js';
import { withScratchFolder } from './demo-site.js';
import { shown } from './timing.js';

const PORT = process.env.PORT ?? '3998';
const run = (...command) => runProgram(command);

/** The README's two commands. `npm test` takes as long here as anywhere, so QUICK=1 leaves it out. */
export function fromACheckout(user) {
  return (report) =>
    withBareRoot(report, async (machine) => {
      if (user !== 'root') await machine.addSudoer(user);
      await machine.run('git clone --quiet /srv/keepsake.git keepsake', user);
      await machine.serves(`npm start as ${user}`, `cd keepsake && npm start -- --port ${PORT}`, user);
      if (process.env.QUICK) return;
      const start = performance.now();
      const output = await machine.run('cd keepsake && NO_COLOR=1 npm test 2>&1; echo "status $?"', user);
      const [tally] = /^\d+ passed, 0 failed(?=\nstatus 0$)/m.exec(output) ?? [];
      if (!tally) console.log(output);
      report.must(
        `npm test as ${user}: ${tally ?? 'see above'}, in ${shown(performance.now() - start)}`,
        Boolean(tally),
      );
    });
}

export function fromAPackage(report) {
  return withBareRoot(report, async (machine) => {
    await machine.run('git clone --quiet /srv/keepsake.git packed && cd packed && npm pack --pack-destination /srv');
    const start = `keepsake start --demo --data site --port ${PORT}`;
    await machine.run('rm -rf packed && npm install --global /srv/keepsake-*.tgz');
    await machine.serves('keepsake start from npm pack', start);
    await machine.run(
      'rm -rf site && npm uninstall --global keepsake && npm install --prefix . git+file:///srv/keepsake.git',
    );
    await machine.serves('keepsake start from a git URL', `npx ${start}`);
  });
}

/** Docker itself is not run. Its image has a user called node, and no micromamba, which is left in here. */
export function byTheDockerfile(report) {
  return withBareRoot(report, async (machine) => {
    await machine.run('useradd --create-home node');
    let [user, setting] = ['root', 'true'];
    for (const line of readFileSync(projectPath('Dockerfile'), 'utf8').trim().split('\n')) {
      const [, step, rest] = /^(\w+) (.*)/.exec(line);
      if (step === 'WORKDIR') setting += ` && mkdir -p ${rest} && cd ${rest}`;
      // It would listen on this machine's own network.
      if (step === 'ENV') setting += ` && export ${rest} KEEPSAKE_LISTEN_HOST=127.0.0.1`;
      if (step === 'USER') user = rest;
      if (step === 'COPY') await machine.run(`${setting} && git -C /srv/keepsake.git archive HEAD | tar -x`);
      if (step === 'RUN') await machine.run(`${setting} && ${rest}`, user);
      if (step === 'CMD')
        await machine.serves('its command', `${setting} && ${JSON.parse(rest).join(' ')} --demo --port ${PORT}`, user);
    }
  });
}

async function withBareRoot({ must }, work) {
  if (!isRoot()) return must('this drill makes a container, and so needs root', false);
  await installMissing(['systemd-nspawn'], console.error);
  const image = await debianImage('drill-bare', ['git', 'ca-certificates']);
  return withScratchFolder(async (scratch) => {
    const [root, temporary] = [join(scratch, 'root'), join(scratch, 'tmp')];
    await run('mkdir', '--mode=1777', temporary);
    await run('cp', '--archive', image, root);
    await addNode(root);
    addMicromamba(root);
    await run('git', 'clone', '--quiet', '--bare', '--no-local', projectPath(), join(root, 'srv/keepsake.git'));
    writeFileSync(join(root, 'etc/gitconfig'), '[safe]\ndirectory = *\n');

    const options = ['--quiet', '--register=no', '--keep-unit', '--as-pid2', '--resolv-conf=off', '--console=pipe'];
    const trust = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'].map(
      (name) => `--setenv=${name}=/etc/ssl/certs/ca-certificates.crt`,
    );
    const inside = (line, user = 'root') => [
      'systemd-nspawn',
      ...options,
      ...trust,
      // Its own /tmp would be in memory, and small.
      `--bind=${temporary}:/tmp`,
      `--directory=${root}`,
      `--user=${user}`,
      'sh',
      '-c',
      `cd && ${line}`,
    ];
    await work({
      run: (line, user) => runProgram(inside(line, user)),
      addSudoer: (user) =>
        runProgram(
          inside(
            `apt-get update && apt-get install -y sudo && useradd -m ${user} && echo '${user} ALL=NOPASSWD: ALL' >/etc/sudoers.d/${user}`,
          ),
        ),
      serves: (name, line, user) => servesTheDemo(name, inside(line, user), must),
    });
  });
}

async function servesTheDemo(name, command, must) {
  const start = performance.now();
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command], { stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(child, 'exit');
  let messages = '';
  child.stderr.on('data', (text) => (messages += text));
  try {
    for await (const line of createInterface(child.stdout)) {
      if (!line.startsWith('Ready:')) continue;
      must(`${name} is ready in ${shown(performance.now() - start)}`, true);
      const get = (path) => fetch(`http://127.0.0.1:${PORT}${path}`);
      const found = await get('/works/search?work_search[query]=restricted:false');
      const [, id] = /id="work_(\d+)"/.exec(await found.text()) ?? [];
      must(`it finds a work (${found.status})`, Boolean(id));
      const file = await get(`/downloads/${id}/work.pdf`);
      return must(`it makes its PDF (${file.status})`, (await file.text()).startsWith('%PDF'));
    }
    must(`${name} starts:\n${messages}`, false);
  } finally {
    child.kill('SIGTERM');
    await ended;
  }
}
