import { setTimeout } from 'node:timers/promises';
import type { Site } from '#platform/config';
import type { Report } from '../stack.js';
import { Backups } from './backups.js';
import { readBackupState } from './state.js';

const BASE_RETRY_DELAY = 600_000;
const LAST_SHIPMENT_DEADLINE = 20_000;

/** Keeps up the backup that `keepsake backup` has begun: ships the log, takes a base when one is due, and removes old ones. */
export class BackupKeeper {
  private backups: Backups | undefined;
  private noBaseBefore = 0;
  private baseFailure: string | null = null;
  private isOver = false;

  constructor(
    private readonly site: Site,
    private readonly say: Report,
  ) {}

  async keepUp(): Promise<void> {
    const backups = await this.current();
    if (!backups || this.isOver) return;
    const { baseAt, failure } = await backups.ship().catch(async (error: Error) => {
      await backups.noteFailure(error.message);
      throw error;
    });
    const isBaseDue = (baseAt ?? 0) + this.site.settings.backup.every < Date.now();
    if (!isBaseDue) this.baseFailure = null;
    if (failure !== this.baseFailure) await backups.noteFailure(this.baseFailure);
    // The log goes on being shipped meanwhile.
    if (isBaseDue && Date.now() >= this.noBaseBefore) void this.takeBase(backups);
  }

  /** When the site has stopped writing. */
  async finish(): Promise<void> {
    this.isOver = true;
    const shipping = this.current().then((backups) => backups?.ship());
    await Promise.race([shipping, setTimeout(LAST_SHIPMENT_DEADLINE, null, { ref: false })]).catch((error: Error) =>
      this.say(`Could not bring the backup up to date: ${error.message}`),
    );
  }

  private async takeBase(backups: Backups): Promise<void> {
    this.noBaseBefore = Infinity;
    try {
      await backups.takeBase();
      this.noBaseBefore = 0;
      await backups.prune();
    } catch (error) {
      this.noBaseBefore = Date.now() + BASE_RETRY_DELAY;
      this.say(`Could not renew the backup: ${(this.baseFailure = (error as Error).message)}`);
    }
  }

  private async current(): Promise<Backups | undefined> {
    const place = readBackupState(this.site.folder)?.to;
    if (!place) return undefined;
    if (this.backups?.place !== place) this.backups = await Backups.open(this.site, place);
    return this.backups;
  }
}
