import { chmodSync, statSync } from 'node:fs';
import { type DataFolder, SetupProblem } from '#platform/config';
import { type Command, isRoot, runProgram } from '../run-program.js';

const NOBODY = 65_534;

/**
 * Whom the servers run as: whoever starts the site, or `nobody` in place of root. Every command goes through util-linux's
 * `setpriv`, which also has the kernel stop the server if we are killed.
 */
export class ServiceUser {
  private constructor(private readonly capabilities: string[] | null) {}

  static readonly self = new ServiceUser(null);

  /** @param programs Files that the servers must be able to read, besides the data folder. */
  static async for(folder: DataFolder, programs: string[]): Promise<ServiceUser> {
    if (!isRoot()) return ServiceUser.self;
    chmodSync(folder.root, statSync(folder.root).mode | 0o011);

    // `nobody` cannot pass through a private folder such as /root, unless given one of these.
    for (const capabilities of [[], ['dac_read_search'], ['dac_override']]) {
      const user = new ServiceUser(capabilities);
      const reachesFiles = await runProgram(user.command(['stat', folder.path('.'), ...programs])).then(
        () => true,
        () => false,
      );
      if (reachesFiles) return user;
    }
    throw new SetupProblem(
      `The servers run as the user nobody, who cannot reach ${folder.root}. Use a data folder such as /var/lib/keepsake.`,
    );
  }

  allowedLowPorts(): ServiceUser {
    return new ServiceUser(this.capabilities && [...this.capabilities, 'net_bind_service']);
  }

  command(command: Command): Command {
    return ['setpriv', ...this.identity(), '--pdeathsig', 'TERM', '--', ...command];
  }

  async takeOver(folder: string): Promise<void> {
    if (this.capabilities)
      await runProgram(['chown', '--recursive', '--no-dereference', `${NOBODY}:${NOBODY}`, folder]);
  }

  private identity(): string[] {
    if (!this.capabilities) return [];
    const user = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
    if (this.capabilities.length === 0) return user;
    const granted = this.capabilities.map((name) => `+${name}`).join(',');
    // Without the last flag, access(2) ignores the capabilities, and Java believes its files are missing.
    return [...user, `--inh-caps=${granted}`, `--ambient-caps=${granted}`, '--securebits=+no_setuid_fixup'];
  }
}
