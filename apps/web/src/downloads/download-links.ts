import { Injectable } from '@nestjs/common';
import { fileNameOf, formatsOn } from '#archive/downloads';
import { SiteFace } from '#archive/settings';
import { Site } from '#platform/config';

@Injectable()
export class DownloadLinks {
  constructor(
    private readonly face: SiteFace,
    private readonly site: Site,
  ) {}

  /** None while admins have switched downloads off. */
  to(title: string, pathTo: (file: string) => string): { label: string; path: string }[] {
    const { name } = fileNameOf(title, 'work');
    const formats = this.face.now.settings.downloadsOn ? formatsOn(this.site) : [];
    return formats.map((format) => ({ label: format.toUpperCase(), path: pathTo(`${name}.${format}`) }));
  }
}
