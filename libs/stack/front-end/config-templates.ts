import { readFileSync, readdirSync } from 'node:fs';
import Handlebars from 'handlebars';
import { projectPath } from '#platform/config';

/** Compiles a folder's main template, with the others in it as partials. They are read once, so they always suit the code. */
export function configTemplate(folder: string, main = folder): (values: object) => string {
  const handlebars = Handlebars.create();
  for (const file of readdirSync(projectPath(folder)).filter((name) => name.endsWith('.hbs'))) {
    const source = readFileSync(projectPath(folder, file), 'utf8');
    handlebars.registerPartial(file.split('.')[0]!, source);
  }
  return handlebars.compile(`{{> ${main}}}`, { noEscape: true });
}
