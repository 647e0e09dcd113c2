import { execFile } from 'node:child_process';
import { copyFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Site, projectPath } from '#platform/config';

/** Runs typst and Calibre. Each can take gigabytes for a long book, so each runs one book at a time. */
@Injectable()
export class Converters {
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(private readonly site: Site) {}

  /** From `book.json` to `book.pdf`. Typst can read nothing outside the folder. */
  async setPdf(folder: string): Promise<void> {
    await copyFile(projectPath('libs/archive/downloads/writing/book.typ'), `${folder}/book.typ`);
    await this.run(this.site.settings.downloads.typst!, ['compile', '--jobs=1', '--no-pdf-tags', 'book.typ'], folder);
  }

  convertEpub(folder: string, extension: string): Promise<void> {
    return this.run(this.site.settings.downloads.calibre!, ['book.epub', `book.${extension}`], folder);
  }

  private async run(program: string, args: string[], cwd: string): Promise<void> {
    const env = { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, LANG: 'C.UTF-8', QT_QPA_PLATFORM: 'offscreen' };
    const options = {
      cwd,
      env,
      timeout: this.site.settings.downloads.timeout,
      killSignal: 'SIGKILL',
      maxBuffer: Infinity,
    } as const;
    // If memory runs out, the kernel ends this and not the database.
    const command = ['--adjust', '1000', '--', program, ...args];
    const turn = Promise.allSettled([this.turns.get(program)]).then(() =>
      promisify(execFile)('choom', command, options),
    );
    this.turns.set(program, turn);
    await turn;
  }
}
