import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Member, MemberTwoSteps } from '#archive/users';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  QueryText,
  type Reply,
  type Visit,
  WhenSuspended,
  page,
} from '../http/index.js';
import { paths } from '../paths.js';
import { TwoStepPages } from '../twosteps/two-step-pages.js';
import { settingsLinks } from './settings.view.js';

@Controller('users/:username/totp')
@WhenSuspended('allowed')
export class MemberTwoStepsController {
  private readonly pages: TwoStepPages<Member>;

  constructor(twoSteps: MemberTwoSteps) {
    this.pages = new TwoStepPages<Member>(twoSteps, {
      scope: 'user',
      pathOf: (member) => paths.userPage(member, 'totp'),
      frame: (member, template, view, status) =>
        page(
          template,
          { ...view, mainClass: 'users-totp dashboard', dashboard: settingsLinks(member, 'totp') },
          status,
        ),
    });
  }

  @Get()
  @Access('member')
  show(@OwnAccount() member: Member): Promise<Reply> {
    return this.pages.show(member);
  }

  @Post()
  @Access('member')
  begin(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.begin(member, visit);
  }

  @Get('code.svg')
  @Access('member')
  picture(@OwnAccount() member: Member, @QueryText('pass') pass: string): Promise<Reply> {
    return this.pages.picture(member, pass);
  }

  @Put()
  @Access('member')
  enable(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.enable(member, visit);
  }

  @Post('backup_codes')
  @Access('member')
  replaceCodes(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.replaceCodes(member, visit);
  }

  @Delete()
  @Access('member')
  disable(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.disable(member, visit);
  }
}
