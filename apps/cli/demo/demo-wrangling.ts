import type { INestApplicationContext } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { NO_FANDOM } from '#archive/tags';
import { Wrangling } from '#archive/wrangling';
import { readDemoFile } from './demo-works.js';
import type { Ingredients } from './generated-works.js';

/** The other fandoms and tags are left for whoever tries the wrangling pages. */
const FANDOMS_WRANGLED = 6;
const FREEFORMS_WRANGLED = 16;

/** Some tags are in order before the works come, as on a site that has had wranglers for a while. */
export async function wrangleDemo(app: INestApplicationContext, admin: Admin): Promise<void> {
  const { fandoms, freeforms } = readDemoFile<Ingredients>('ingredients.yml');
  await app.get(Wrangling).change(admin, true, async (actions) => {
    if (await actions.find('Books')) return;
    const [books, legends] = [
      await actions.create('Books', 'media', true),
      await actions.create('Myths and Legends', 'media', true),
    ];
    for (const { name, characters } of fandoms.slice(0, FANDOMS_WRANGLED)) {
      const fandom = await actions.create(name, 'fandom', true);
      await actions.links.addParent(fandom, name.includes(' - ') ? books : legends);
      for (const character of characters)
        await actions.links.addParent(await actions.create(character, 'character', true), fandom);
    }
    for (const name of freeforms.slice(0, FREEFORMS_WRANGLED))
      await actions.links.addParent(await actions.create(name, 'freeform', true), await actions.named(NO_FANDOM));
    await actions.makeSynonym(await actions.create('Humour', 'freeform', false), 'Humor');
    await actions.links.addMetatag(await actions.named('Found Family'), await actions.named('Friendship'));
  });
}
