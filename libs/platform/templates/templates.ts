import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Handlebars from 'handlebars';
import { currentLanguage, figure, isRightToLeft, t, type Values } from '#platform/i18n';
import { quickHandlebars } from './quick-compiler.js';
import { SafeHtml } from './safe-html.js';

const INDENTATION = /^ +(?=<|\{\{)/gm;

/**
 * The Handlebars templates under one folder, each named by its path, such as `works/work`. Any of them can be used as a
 * partial, and those in `partials/` by their bare name.
 */
export class Templates {
  private readonly compiled = new Map<string, Handlebars.TemplateDelegate>();

  constructor(folder: string, helpers: Handlebars.HelperDeclareSpec = {}) {
    const handlebars = quickHandlebars();
    handlebars.registerHelper({ ...WORDING_HELPERS, ...helpers });
    const options = {
      // Without this, a partial's indentation is added to every line of people's text inside it.
      preventIndent: true,
      knownHelpersOnly: true,
      knownHelpers: Object.fromEntries(Object.keys(handlebars.helpers).map((name) => [name, true])),
    };

    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.hbs'));
    for (const file of files) {
      const template = handlebars.compile(readFileSync(join(folder, file), 'utf8').replace(INDENTATION, ''), options);
      const name = file.replace(/^partials\/|\.hbs$/g, '');
      this.compiled.set(name, template);
      handlebars.registerPartial(name, template);
    }
  }

  /** `shared` is open to every partial, as `@name`. */
  render(name: string, view: object, shared: object = {}): SafeHtml {
    const template = this.compiled.get(name);
    if (!template) throw new RangeError(`There is no template "${name}".`);
    return new SafeHtml(template(view, { data: shared }));
  }
}

const WORDING_HELPERS: Handlebars.HelperDeclareSpec = {
  /** `{{t "Works by {name}" name=user.name}}` */
  t: (message: string, options: Handlebars.HelperOptions) => t(message, options.hash as Values),
  number: figure,
  siteLanguage: currentLanguage,
  siteDirection: () => (isRightToLeft(currentLanguage()) ? 'rtl' : 'ltr'),
};
