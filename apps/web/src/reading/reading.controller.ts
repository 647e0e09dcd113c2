import { Controller, Get } from '@nestjs/common';
import { t } from '#platform/i18n';
import { Access, Page, page } from '../http/index.js';
import { symbolKey } from './symbols.view.js';

@Controller()
export class ReadingController {
  /** The same for everyone: all that it shows is in the browser. */
  @Get('reading')
  @Access('anyone')
  inThisBrowser(): Page {
    return page('reading/in-this-browser', {
      title: t('Reading in this browser'),
      mainClass: 'reading-show',
      noIndex: true,
    });
  }

  @Get('help/symbols')
  @Access('anyone')
  symbols(): Page {
    return page('reading/symbols', { title: t('Key to the labels'), mainClass: 'help-symbols', groups: symbolKey() });
  }
}
