import { Controller, Get, Param } from '@nestjs/common';
import { type DownloadFile, Downloads, FORMATS, type Format, fileNameOf } from '#archive/downloads';
import type { Viewer } from '#archive/users';
import { NotFound } from '#platform/rules';
import { Access, CurrentViewer, FileReply, Id, type Reply } from '../http/index.js';

@Controller('downloads')
export class DownloadsController {
  constructor(private readonly downloads: Downloads) {}

  @Get(':workId/:file')
  @Access('anyone')
  async work(@CurrentViewer() viewer: Viewer, @Id('workId') id: number, @Param('file') file: string): Promise<Reply> {
    return replyWith(await this.downloads.ofWork(viewer, id, formatOf(file)), formatOf(file), `work_${id}`);
  }

  @Get('series/:seriesId/:file')
  @Access('anyone')
  async series(
    @CurrentViewer() viewer: Viewer,
    @Id('seriesId') id: number,
    @Param('file') file: string,
  ): Promise<Reply> {
    return replyWith(await this.downloads.ofSeries(viewer, id, formatOf(file)), formatOf(file), `series_${id}`);
  }
}

/** Only the extension counts. */
function formatOf(file: string): Format {
  const extension = /\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? '';
  if (!Object.hasOwn(FORMATS, extension)) throw new NotFound();
  return extension as Format;
}

async function replyWith({ book, file }: DownloadFile, format: Format, fallbackName: string): Promise<Reply> {
  const { name, ascii } = fileNameOf(book.title, fallbackName);
  const { size } = await file.stat();
  const reply = new FileReply(FORMATS[format].type, file.createReadStream())
    .savedAs(`${name}.${format}`, `${ascii}.${format}`)
    .withHeader('Content-Length', String(size));
  return book.noIndex ? reply.withHeader('X-Robots-Tag', 'noindex') : reply;
}
