import { createHash } from 'node:crypto';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';

export const MAX_ICON_KILOBYTES = 500;
const MAX_SIDE = 5000;
/** Over all the frames of an animation. */
const MAX_PIXELS = 25_000_000;
/** Twice the size at which it is shown, for dense screens. */
const STORED_SIDE = 200;

export interface Icon {
  /** WebP. */
  image: Buffer;
  /** Part of its address, which so changes with the picture. */
  key: string;
}

/** Draws the picture again, which leaves behind where and with what a photograph was taken. */
export async function iconFrom(upload: Buffer): Promise<Icon> {
  if (upload.length > MAX_ICON_KILOBYTES * 1024)
    throw refusal(
      t('This file is {size, number} KB, and the limit is {max} KB.', {
        size: Math.ceil(upload.length / 1024),
        max: MAX_ICON_KILOBYTES,
      }),
    );

  // Loaded when first needed, since most processes never see an icon.
  const { default: sharp } = await import('sharp');
  sharp.block({ operation: ['VipsForeignLoad'] });
  sharp.unblock({ operation: ['VipsForeignLoadJpeg', 'VipsForeignLoadPng', 'VipsForeignLoadNsgif'] });
  const unreadable = refusal(t('This file is empty or damaged, or is not a GIF, JPEG or PNG picture.'));
  if (upload.length === 0) throw unreadable;

  const facts = await sharp(upload, { limitInputPixels: false })
    .metadata()
    .catch(() => Promise.reject(unreadable));
  const { width, height, pages = 1 } = facts;
  if (Math.max(width, height) > MAX_SIDE || width * height * pages > MAX_PIXELS) {
    throw refusal(
      t(
        'This picture is too large. The limit is {side, number} pixels a side, and {pixels, number} in all its frames.',
        { side: MAX_SIDE, pixels: MAX_PIXELS },
      ),
    );
  }
  const image = await sharp(upload, { animated: true, autoOrient: true })
    .resize(STORED_SIDE, STORED_SIDE, { fit: 'inside', withoutEnlargement: true })
    .webp({ quality: 90 })
    .timeout({ seconds: 10 })
    .toBuffer()
    .catch(() => Promise.reject(unreadable));
  return { image, key: createHash('sha256').update(image).digest('hex').slice(0, 16) };
}

function refusal(cause: string): Invalid {
  return new Invalid({ icon: cause });
}
