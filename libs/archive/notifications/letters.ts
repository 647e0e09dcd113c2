import { Injectable } from '@nestjs/common';
import { Site, projectPath } from '#platform/config';
import { inLanguage } from '#platform/i18n';
import type { Mail } from '#platform/mail';
import { Templates } from '#platform/templates';
import type { Notice } from './notice.js';
import { type MailStream, Unsubscribing } from './unsubscribing.js';

export interface Letter {
  template: string;
  subject(site: string): string;
  /** For mail that its recipient can stop. */
  stream?: MailStream;
}

/** A guest has only an address. */
export interface Addressee {
  email: string;
  username?: string;
  preferences?: { language: string };
}

/** Writes a mail from a file in templates/, which can use `site` and `username` besides its own values. */
@Injectable()
export class Letters {
  private readonly templates = new Templates(projectPath('libs/archive/notifications/templates'));

  constructor(
    private readonly site: Site,
    private readonly unsubscribing: Unsubscribing,
  ) {}

  urlOf(path: string): string {
    return this.site.url + path;
  }

  /** For a mail that is only a few sentences. `word` is given the site's name. */
  notice(to: Addressee, word: (site: string) => Notice, stream?: MailStream): Mail {
    const notice = inLanguage(
      () => to.preferences?.language,
      () => word(this.site.name),
    );
    return this.write({ template: 'notice', subject: () => notice.subject, stream }, to, {
      ...notice,
      lines: notice.quoted?.split('\n'),
    });
  }

  /** Values that hold wording are given as a function, so that they come in the recipient's language. */
  write(letter: Letter, to: Addressee, values: object | (() => object) = {}): Mail {
    const site = { name: this.site.name, url: this.site.url };
    const unsubscribeUrl = letter.stream && this.unsubscribing.urlFor(letter.stream);
    return inLanguage(
      () => to.preferences?.language,
      () => {
        const own: object = typeof values === 'function' ? values() : values;
        const html = this.templates.render(letter.template, {
          ...own,
          site,
          username: to.username,
          unsubscribeUrl,
          isSubscription: letter.stream?.kind === 'subscription',
        });
        return { recipient: to.email, subject: letter.subject(site.name), html: html.toHTML(), unsubscribeUrl };
      },
    );
  }
}
