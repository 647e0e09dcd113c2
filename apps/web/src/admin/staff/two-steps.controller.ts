import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Admin, TwoStepLogin } from '#archive/admins';
import { Access, CurrentViewer, CurrentVisit, QueryText, type Reply, type Visit } from '../../http/index.js';
import { TwoStepPages } from '../../twosteps/two-step-pages.js';
import { consolePage } from '../console.view.js';

const PATH = '/admin/totp';

@Controller(PATH)
export class TwoStepsController {
  private readonly pages: TwoStepPages<Admin>;

  constructor(twoSteps: TwoStepLogin) {
    this.pages = new TwoStepPages(twoSteps, {
      scope: 'admin',
      pathOf: () => PATH,
      frame: (admin, template, view, status) => consolePage(admin, PATH, template, view, status),
    });
  }

  @Get()
  @Access({ admin: 'use the console' })
  show(@CurrentViewer() admin: Admin): Promise<Reply> {
    return this.pages.show(admin);
  }

  @Post()
  @Access({ admin: 'use the console' })
  begin(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.begin(admin, visit);
  }

  @Get('code.svg')
  @Access({ admin: 'use the console' })
  picture(@CurrentViewer() admin: Admin, @QueryText('pass') pass: string): Promise<Reply> {
    return this.pages.picture(admin, pass);
  }

  @Put()
  @Access({ admin: 'use the console' })
  enable(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.enable(admin, visit);
  }

  @Post('backup_codes')
  @Access({ admin: 'use the console' })
  replaceCodes(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.replaceCodes(admin, visit);
  }

  @Delete()
  @Access({ admin: 'use the console' })
  disable(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.pages.disable(admin, visit);
  }
}
