import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { tagList } from '#archive/tags';
import { t } from '#platform/i18n';
import { HtmlFields, optionalId, refuse, required, textLine, webAddress } from '#platform/rules';

export const COLLECTION_LIMITS = { name: 255, title: 255, description: 1250, text: 100_000, tags: 10 };

/** These are pages under /collections. */
const RESERVED_NAMES = ['new', 'list_challenges', 'list_ge_challenges', 'list_pm_challenges'];

export type CollectionInput = z.input<CollectionFields['schema']> & { icon?: Buffer };
export type CollectionDetails = z.output<CollectionFields['schema']>;

const flag = z.boolean().default(false);

const headerUrl = textLine(2000).transform((typed, context) => {
  if (!typed) return '';
  const { data: url } = webAddress.safeParse(typed);
  return url && /\.(?:png|gif|jpe?g)$/i.test(url.pathname)
    ? url.href
    : refuse(context, t('Give the web address of a picture, which ends in .png, .gif, .jpg or .jpeg.'));
});

@Injectable()
export class CollectionFields {
  readonly schema = z.object({
    name: textLine(COLLECTION_LIMITS.name)
      .refine((name) => /^[A-Za-z\d]\w*[A-Za-z\d]$/.test(name), {
        error: () =>
          t(
            'Use at least 2 of the letters A to Z, digits and underscores, with no spaces, and no underscore at either end.',
          ),
      })
      .refine((name) => !RESERVED_NAMES.includes(name.toLowerCase()), { error: () => t('That name is reserved.') }),
    title: required(textLine(COLLECTION_LIMITS.title)).refine((title) => !/[,，、]/.test(title), {
      error: () => t('A title cannot contain a comma.'),
    }),
    parent: textLine(2000),
    description: this.html.basic(COLLECTION_LIMITS.description),
    giftMessage: this.html.basic(COLLECTION_LIMITS.description),
    assignmentMessage: this.html.basic(COLLECTION_LIMITS.description),
    intro: this.html.basic(COLLECTION_LIMITS.text),
    faq: this.html.basic(COLLECTION_LIMITS.text),
    rules: this.html.basic(COLLECTION_LIMITS.text),
    tags: tagList.refine((names) => names.length <= COLLECTION_LIMITS.tags, {
      error: () => t('A collection can have at most {max} tags.', { max: COLLECTION_LIMITS.tags }),
    }),
    email: textLine(254).refine((typed) => !typed || z.email().safeParse(typed).success, {
      error: () => t('Give one email address, or leave this blank.'),
    }),
    headerUrl,
    headerAlt: textLine(255),
    iconAlt: textLine(250),
    removeIcon: flag,
    pseudId: optionalId.prefault(''),
    multifandom: flag,
    moderated: flag,
    closed: flag,
    unrevealed: flag,
    anonymous: flag,
    showsRandom: flag,
    mailsItems: flag,
  });

  constructor(private readonly html: HtmlFields) {}
}
