import { existsSync, writeFileSync } from 'node:fs';
import { runProgram } from '#stack';
import type { Answers } from './answers.js';
import { COMMAND, USER } from './service.js';

/** Outside the data folder, since root writes here, and must not follow links that the site could make. */
const FOLDER = '/etc/keepsake/tls';
export const TLS_FILES = { certificate: `${FOLDER}/certificate.pem`, key: `${FOLDER}/key.pem` };
export const CHALLENGES = '/var/lib/keepsake-challenges';
const HOOK = '/usr/local/sbin/keepsake-certificate';

/** nginx needs a certificate before it can answer for the real one, so it begins with one that we sign. */
export async function prepareCertificate(domain: string): Promise<void> {
  await runProgram(['install', '--directory', '--mode=755', '/etc/keepsake', FOLDER, CHALLENGES]);
  if (existsSync(TLS_FILES.certificate)) return;
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 7'.split(' ');
  const names = ['-subj', '/CN=Keepsake', '-addext', `subjectAltName=DNS:${domain}`];
  await runProgram(['openssl', ...request, ...names, '-keyout', TLS_FILES.key, '-out', TLS_FILES.certificate]);
  await runProgram(['chown', `root:${USER}`, TLS_FILES.key, TLS_FILES.certificate]);
  await runProgram(['chmod', '640', TLS_FILES.key, TLS_FILES.certificate]);
}

/** Debian's timer for certbot renews it, and runs the hook each time. */
export async function obtainCertificate({ domain, email }: Answers, acmeServer: string | undefined): Promise<void> {
  const hook = `#!/bin/sh
# Written by keepsake setup. certbot runs this with each new certificate.
set -eu
install --group=${USER} --mode=640 "$RENEWED_LINEAGE/privkey.pem" ${TLS_FILES.key}
install --group=${USER} --mode=640 "$RENEWED_LINEAGE/fullchain.pem" ${TLS_FILES.certificate}
# This reloads nginx.
${COMMAND} traffic apply
`;
  writeFileSync(HOOK, hook, { mode: 0o755 });
  await runProgram([
    'certbot',
    ...'certonly --quiet --non-interactive --agree-tos --keep-until-expiring --cert-name keepsake --webroot'.split(' '),
    `--webroot-path=${CHALLENGES}`,
    `--deploy-hook=${HOOK}`,
    `--domain=${domain}`,
    `--email=${email}`,
    ...(acmeServer ? [`--server=${acmeServer}`] : []),
  ]);
  await runProgram(['systemctl', 'enable', '--now', 'certbot.timer']);
}
