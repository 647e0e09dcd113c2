import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { projectPath } from '#platform/config';
import { isRoot, runProgram } from '../dist/libs/stack/run-program.js';
import { withScratchFolder, workFields } from './demo-site.js';
import { withMachines } from './machines.js';
import { DOMAIN, playbooksFor } from './playbooks.js';
import { shown, until } from './timing.js';

const [MEMBER, PASSWORD] = ['driller', 'a long drill password'];

export function oneHostByAnsible(report) {
  return withSetUpSite(1, undefined, report, async (site) => {
    const {
      machines: [host],
      play,
      settings,
      must,
    } = site;
    const work = await site.post();
    must('a work is posted over HTTPS, and a guest reads it', await site.shows(work));
    must(
      `it is found after ${shown(await until(() => site.finds(work)))}, and its PDF is made`,
      (await site.get(`${work.path.replace('works', 'downloads')}/work.pdf`)).startsWith('%PDF'),
    );
    const owners = await host.run(
      'ps -o user:20= -C node,nginx,haproxy,mariadbd,java,redis-server,memcached | sort -u | xargs',
    );
    must(`the servers run as: ${owners.trim()}`, !owners.includes('root'));
    await host.run('systemd-run --unit stray python3 -m http.server 8000 && sleep 1');
    const opens = (port) =>
      site.onNetwork('curl', '--silent', '--max-time', '2', `http://${host.address}:${port}/`).then(
        () => true,
        () => false,
      );
    must('the firewall lets port 80 through, and not a stray server', (await opens(80)) && !(await opens(8000)));

    const before = await site.applicationPids();
    settings.keepsake_traffic.classes = { terms: { match: 'GET /tos', queue: 'reading', limits: { address: '1/1h' } } };
    const limiting = await play('traffic.yml');
    const pages = [await site.get('/tos?a'), await site.get('/tos?b')];
    must(
      `traffic.yml puts a rate limit into effect in ${shown(limiting.took)}, and restarts no application`,
      limiting.isGood &&
        pages.map((page) => page.includes('more requests than')).join() === 'false,true' &&
        before === (await site.applicationPids()),
    );

    await deployAndRollBack(site, work);
    const checking = await host.run(
      'systemctl start keepsake-backup keepsake-backup-verify; journalctl -u keepsake-backup-verify -o cat',
    );
    must('the timers’ units take a backup and verify it', checking.includes('The backup is good'));
    await restoreToBefore(site, work);
  });
}

export function clusterByAnsible(report) {
  const all = ['host1', 'host2', 'host3'];
  const groups = {
    front_ends: ['host1', 'host2'],
    web: ['host2', 'host3'],
    workers: ['host1', 'host3'],
    databases: all,
    search: ['host3'],
    redis: all,
    memcached: all,
  };
  return withSetUpSite(3, groups, report, async (site) => {
    const { machines, must, play } = site;
    const work = await site.post();
    must('a work is posted through one front end, and read through the other', await site.shows(work, machines[1]));
    await until(() => site.finds(work));
    const findings = JSON.parse(await machines[2].run('keepsake doctor --json || true'));
    const problems = findings.filter(({ level }) => level === 'problem').map(({ name }) => name);
    must(
      `doctor makes ${findings.length} checks, and finds ${problems.join(', ') || 'no problem'}`,
      problems.length === 0,
    );

    site.settings.database_memory = 'lots';
    const mistake = await play('site.yml');
    const states = await Promise.all(machines.map((machine) => machine.run('systemctl is-active mariadb || true')));
    must(
      'a bad setting takes down one Galera node, and no more',
      !mistake.isGood && states.filter((state) => state === 'active\n').length === 2,
    );
    site.settings.database_memory = '160M';
    must('and a good one mends it', (await play('site.yml')).isGood && (await site.shows(work)));

    await deployAndRollBack(site, work);
    for (const machine of machines) {
      await machine.run('systemctl stop mariadb --no-block; systemctl kill --signal=KILL mariadb');
      await setTimeout(8000);
    }
    must(
      'with every node down, site.yml refuses to choose one',
      (await play('site.yml')).output.includes('Run recover-database.yml'),
    );
    const recovery = await play('recover-database.yml');
    await until(() => site.shows(work));
    must(
      `recover-database.yml brings them back in ${shown(recovery.took)}`,
      recovery.isGood && (await site.shows(await site.post())),
    );
    await restoreToBefore(site, work);
  });
}

async function deployAndRollBack(site, work) {
  const { machines, must, play, scratch } = site;
  const inUse = async () =>
    [...new Set(await Promise.all(machines.map((machine) => machine.run('readlink /opt/keepsake/current'))))].join();
  const first = await inUse();
  const [next, broken] = ['next', 'broken'].map((name) => join(scratch, `keepsake-${name}.tar.gz`));
  copyFileSync((await runProgram([projectPath('bin/pack-release')])).trim(), next);
  const breaking =
    'mkdir "$1.d" && cd "$1.d" && tar -xf "$0" && echo "process.exit(1)" >dist/run/web.js && tar -c . | gzip -1 >"$1"';
  await runProgram(['sh', '-c', breaking, next, broken]);

  const deploy = await play('deploy.yml', '-e', `release_archive=${next}`);
  must(
    `deploy.yml moves to a new release in ${shown(deploy.took)}`,
    deploy.isGood && (await inUse()).includes('next') && (await site.shows(work)),
  );
  must(
    'rollback.yml moves back',
    (await play('rollback.yml')).isGood && (await inUse()) === first && (await site.shows(work)),
  );
  const failure = await play('deploy.yml', '-e', `release_archive=${broken}`);
  await play('rollback.yml');
  must(
    'a release that cannot start stops the deploy, and the old one goes on',
    !failure.isGood && (await inUse()) === first && (await site.shows(work)),
  );
}

async function restoreToBefore(site, work) {
  await site.machines[0].run('systemctl start keepsake-backup');
  await setTimeout(2000);
  const moment = new Date().toISOString();
  await setTimeout(1000);
  const later = await site.post();
  await setTimeout(6000);
  site.must(
    'restore.yml leaves a database alone unless it is told',
    (await site.play('restore.yml')).output.includes('add -e replace=yes'),
  );
  const restoring = await site.play('restore.yml', '-e', 'replace=yes', '-e', `to=${moment}`);
  if (!restoring.isGood) throw new Error(restoring.output);
  await until(() => site.finds(work));
  site.must(
    `it restores to a moment in ${shown(restoring.took)}, with the work before it and not the one after`,
    (await site.shows(work)) && !(await site.shows(later)),
  );
}

function withSetUpSite(count, groups, { must }, work) {
  if (!isRoot()) return must('this drill boots containers, and so needs root', false);
  return withScratchFolder((scratch) =>
    withMachines(count, scratch, async (network) => {
      const playbooks = await playbooksFor(network, scratch, groups);
      const first = await playbooks.play('site.yml');
      if (!first.isGood) {
        const journals = await Promise.all(
          network.machines.map((machine) => machine.run('journalctl --unit "keepsake*" --unit mariadb --lines 30')),
        );
        throw new Error([first.output, ...journals].join('\n'));
      }
      const second = await playbooks.play('site.yml');
      must(
        `site.yml makes ${first.changed} changes in ${shown(first.took)}, and a second run makes ${second.changed}`,
        second.isGood && second.changed === 0,
      );
      await work({ ...network, ...playbooks, ...(await visitorOn(network, scratch)), must, scratch });
    }),
  );
}

/** By curl, since only a process on the machines' network can reach them. It trusts only the front end's own certificate. */
async function visitorOn({ machines, onNetwork }, scratch) {
  const jar = join(scratch, 'cookies');
  const curl = async (path, options = [], machine = machines[0]) => {
    const certificate = join(scratch, machine.name, 'etc/keepsake/tls/certificate.pem');
    return onNetwork(
      'curl',
      '--silent',
      '--cacert',
      certificate,
      '--resolve',
      `${DOMAIN}:443:${machine.address}`,
      ...options,
      `https://${DOMAIN}${path}`,
    );
  };
  const send = (path, fields) =>
    curl(path, [
      '--cookie',
      jar,
      '--cookie-jar',
      jar,
      '--data',
      new URLSearchParams(fields).toString(),
      '--write-out',
      '%{redirect_url}',
    ]);
  await machines[0].run(
    `echo '${PASSWORD}' | keepsake users create ${MEMBER} --email ${MEMBER}@${DOMAIN} --password-stdin`,
  );
  await send('/users/login', { 'user[login]': MEMBER, 'user[password]': PASSWORD });
  return {
    get: curl,
    async post() {
      const title = `drill${Date.now()}`;
      const { token } = JSON.parse(await curl('/token_dispenser.json', ['--cookie', jar]));
      const address = await send('/works', { ...workFields(title), authenticity_token: token });
      return { title, path: new URL(address).pathname };
    },
    shows: async ({ path, title }, machine) =>
      (await curl(path, ['--cookie', 'keepsake_wrote=1; view_adult=true'], machine)).includes(title),
    finds: async ({ title }) =>
      (
        await curl(`/works/search?work_search%5Bquery%5D=${title}`, ['--cookie', jar]).finally(() => setTimeout(1000))
      ).includes('>1 Found'),
    applicationPids: () => machines[0].run('pgrep --full dist/ru[n]'),
  };
}
