import { join } from 'node:path';
import { runProgram } from '../../dist/libs/stack/run-program.js';

export async function newCertificate(folder, days) {
  const [certificate, key] = [join(folder, `${days}-days.pem`), join(folder, `${days}-days.key`)];
  const kind =
    '-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -subj /CN=archive.example -addext subjectAltName=DNS:archive.example';
  await runProgram(['openssl', 'req', ...kind.split(' '), '-days', String(days), '-out', certificate, '-keyout', key]);
  return { certificate, key };
}
