import { Injectable } from '@nestjs/common';
import { Site, projectPath } from '#platform/config';
import { inLanguage } from '#platform/i18n';
import type { Mail } from '#platform/mail';
import { Templates } from '#platform/templates';

export interface Letter {
  template: string;
  subject(site: string): string;
}

/** Writes a mail from a file in templates/, which can use `site` and `username` besides its own values. */
@Injectable()
export class Letters {
  private readonly templates = new Templates(projectPath('libs/archive/notifications/templates'));

  constructor(private readonly site: Site) {}

  write(
    letter: Letter,
    to: { username: string; email: string; preferences?: { language: string } },
    values: object = {},
  ): Mail {
    const site = { name: this.site.settings.site.name, url: this.site.url };
    return inLanguage(
      () => to.preferences?.language,
      () => {
        const html = this.templates.render(letter.template, { ...values, site, username: to.username });
        return { recipient: to.email, subject: letter.subject(site.name), html: html.toHTML() };
      },
    );
  }
}
