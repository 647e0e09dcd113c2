import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  COLOUR_SETTINGS,
  SETTINGS,
  type SettingName,
  type SettingValues,
  SiteFace,
  SiteSettings,
  contrastProblemsOf,
  hexColourFrom,
} from '#archive/settings';
import { Database, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, type Verdict, enforce, refuse, textLine, textLines, validate, wholeNumber } from '#platform/rules';
import { ActivityLog } from './activity-log.js';
import { type Admin, type Permission, canAdmin } from './permissions.js';

/** The rest are for a superadmin. */
const DELEGATED: Partial<Record<SettingName, Permission>> = {
  queueOpen: 'send invitations',
  invitationsPerBatch: 'send invitations',
  hoursBetweenBatches: 'send invitations',
  membersRequestInvitations: 'send invitations',
  newAccountDays: 'limit new accounts',
  newAccountComments: 'limit new accounts',
  spamWords: 'tune the spam check',
  hideSpamWorks: 'tune the spam check',
  wranglingOff: 'switch wrangling off',
  supportFormOff: 'switch the support form off',
  supportOffText: 'switch the support form off',
};

export function canChangeSetting(admin: Admin, name: SettingName): Verdict {
  return canAdmin(admin, DELEGATED[name] ?? 'change site settings');
}

@Injectable()
export class SettingChanges {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly settings: SiteSettings,
  ) {}

  /** Numbers and colours are as typed. A setting that keeps its value needs no permission. `also` is saved with them. */
  save(
    admin: Admin,
    typed: Partial<Record<SettingName, boolean | string>>,
    also?: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const names = Object.keys(typed) as SettingName[];
    const values = validate(
      z.object(Object.fromEntries(names.map((name) => [name, schemaOf(name)]))),
      typed,
    ) as SettingValues;
    return this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      const before = await this.settings.read(tx);
      const problems = contrastProblemsOf({ ...before, ...values });
      if (Object.keys(problems).length > 0) throw new Invalid(problems);
      for (const name of names.filter((one) => values[one] !== before[one])) {
        enforce(canChangeSetting(admin, name));
        await this.settings.write(tx, name, values[name], admin.name);
        await this.activities.record(tx, admin, {
          action: 'change setting',
          target: name,
          summary: `${before[name]} → ${values[name]}`,
        });
      }
      await also?.(tx);
    });
  }
}

function schemaOf(name: SettingName): z.ZodType {
  const definition = SETTINGS[name];
  if ('max' in definition) return wholeNumber('min' in definition ? definition.min : 1, definition.max);
  if (!('maxLength' in definition)) return z.boolean();
  const text = ('hasLines' in definition ? textLines : textLine)(definition.maxLength);
  if (!COLOUR_SETTINGS.some((colour) => colour === name)) return text;
  return text.transform(
    (colour, context) =>
      colour && (hexColourFrom(colour) ?? refuse(context, t('Give a colour, such as #1f6059 or teal.'))),
  );
}
