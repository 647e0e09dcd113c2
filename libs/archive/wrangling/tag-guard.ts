import { RESERVED_IDS, type Tag, type TagType, isFixedType } from '#archive/tags';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import type { TagEdit } from './tag-edit.js';

/** A change that breaks a rule between tags. A form moves it to the field that asked for the change. */
export function refusal(message: string): Invalid {
  return new Invalid({ tags: message });
}

/** Who may make which change. */
export class Guard {
  constructor(
    private readonly edit: TagEdit,
    private readonly isAdmin: boolean,
  ) {}

  changing(tag: Tag): void {
    if (isFixedType(tag.type) || RESERVED_IDS.includes(tag.id))
      throw refusal(t('“{name}” is one of the archive’s own tags, and cannot be changed.', { name: tag.name }));
    this.using(tag.type);
  }

  using(type: TagType): void {
    if (isFixedType(type)) throw refusal(t('The ratings, warnings and categories are fixed.'));
    if (type === 'media' || type === 'banned')
      this.needsAdmin(t('Only an admin can make or change media and banned tags.'));
  }

  needsAdmin(reason: string): void {
    if (!this.isAdmin) throw refusal(reason);
    this.edit.forAdmins = true;
  }
}
