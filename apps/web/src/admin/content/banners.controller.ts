import { Controller, Delete, Get, Post, Put, type Type } from '@nestjs/common';
import { BANNER_PLACES, type BannerPlace } from '#archive/site';
import { Access, CurrentVisit, Id, Once, Page, type Reply, type Visit } from '../../http/index.js';
import { BannerPages } from './banner-pages.js';

/** The same routes serve both places, under their own paths and permissions. */
function controllerFor(path: string, place: BannerPlace): Type {
  const { toAdd, toEdit } = BANNER_PLACES[place];

  @Controller(path)
  class BannersController {
    constructor(private readonly pages: BannerPages) {}

    @Get()
    @Access({ admin: toEdit })
    index(@CurrentVisit() visit: Visit): Promise<Page> {
      return this.pages.list(visit, place);
    }

    @Get('new')
    @Access({ admin: toAdd })
    new(@CurrentVisit() visit: Visit): Promise<Reply> {
      return this.pages.form(visit, place);
    }

    @Post()
    @Access({ admin: toAdd })
    @Once()
    create(@CurrentVisit() visit: Visit): Promise<Reply> {
      return this.pages.form(visit, place);
    }

    @Get(':entryId')
    @Access({ admin: toEdit })
    edit(@CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
      return this.pages.form(visit, place, id);
    }

    @Put(':entryId')
    @Access({ admin: toEdit })
    update(@CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
      return this.pages.form(visit, place, id);
    }

    @Get(':entryId/confirm_delete')
    @Access({ admin: toAdd })
    confirmDelete(@CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
      return this.pages.delete(visit, place, id);
    }

    @Delete(':entryId')
    @Access({ admin: toAdd })
    @Once()
    delete(@CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
      return this.pages.delete(visit, place, id);
    }
  }
  return BannersController;
}

export const BANNER_CONTROLLERS = [controllerFor('admin/banners', 'site'), controllerFor('admin/notices', 'support')];
