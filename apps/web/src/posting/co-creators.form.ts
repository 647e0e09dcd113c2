import type { Invitation } from '#archive/cocreators';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { type Field, type Option, choices, text } from '../forms/fields.js';

/** The fields of posting/co-creator-fields.hbs, which the forms of a work, a chapter and a series share. */
export function coCreatorFields(form: 'work' | 'chapter' | 'series'): {
  coCreators: Field<string>;
  withdrawn: Field<string[]>;
} {
  return {
    coCreators: text(`${form}[author_attributes][byline]`, () => t('Invite co-creators')),
    withdrawn: choices(`${form}[author_attributes][withdrawn_ids][]`, () => t('Invited, and yet to answer')),
  };
}

export function invitedOptions(invitations: Invitation[]): Option[] {
  return invitations.map((invitation) => ({
    value: String(invitation.id),
    label: t('Withdraw the invitation to {name}', { name: creatorName(invitation) }),
  }));
}
