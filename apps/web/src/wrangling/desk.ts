import { Injectable } from '@nestjs/common';
import { Wrangling, WranglingLog } from '#archive/wrangling';
import type { Visit } from '../http/index.js';
import { changeView } from './wrangling.view.js';

/** What stands above a wrangler's work: their last change, to undo, and the reason if they can only look. */
@Injectable()
export class Desk {
  constructor(
    private readonly log: WranglingLog,
    private readonly wrangling: Wrangling,
  ) {}

  async of({ viewer }: Visit, back: string): Promise<{ closedBecause: string | null; lastChange: object | null }> {
    const verdict = await this.wrangling.isOpenTo(viewer!);
    const latest = verdict.allowed && (await this.log.justMadeBy(viewer!));
    return {
      closedBecause: verdict.allowed ? null : verdict.reason,
      lastChange: latest ? changeView(latest, back) : null,
    };
  }
}
