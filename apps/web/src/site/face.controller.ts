import { crc32 } from 'node:zlib';
import { Controller, Get, Param, Post } from '@nestjs/common';
import { SiteFace } from '#archive/settings';
import { type Member, Preferences } from '#archive/users';
import { NotFound } from '#platform/rules';
import {
  Access,
  Content,
  CurrentMember,
  Fields,
  FileReply,
  QueryText,
  type Reply,
  WhenSuspended,
  redirect,
} from '../http/index.js';
import { localPath } from '../paths.js';

const FOR_GOOD = 'public, max-age=31536000, immutable';

/** The logo and colours that admins have chosen. Their addresses change with them, and they are served from memory. */
@Controller()
export class FaceController {
  constructor(
    private readonly face: SiteFace,
    private readonly preferences: Preferences,
  ) {}

  @Get('look/colours.css')
  @Access('anyone')
  colours(@QueryText('edition') edition: string): Reply {
    const { styleSheet } = this.face.now;
    const sheet = new Content('text/css', styleSheet);
    return edition === String(crc32(styleSheet)) ? sheet.withHeader('Cache-Control', FOR_GOOD) : sheet;
  }

  @Get('look/logo/:file')
  @Access('anyone')
  logo(@Param('file') file: string): Reply {
    const { logo } = this.face.now;
    if (file !== `${logo?.logoKey}.webp`) throw new NotFound();
    return new FileReply('image/webp', logo!.image).withHeader('Cache-Control', FOR_GOOD);
  }

  @Post('banner/dismissal')
  @Access('member')
  @WhenSuspended('allowed')
  async dismiss(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    await this.preferences.update(member, { dismissedBanner: fields.get('banner') ?? '' });
    return redirect(localPath(fields.get('return_to')) ?? '/');
  }
}
