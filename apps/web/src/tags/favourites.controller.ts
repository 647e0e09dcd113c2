import { Controller, Delete, Post } from '@nestjs/common';
import { FavouriteTags, TagLookup } from '#archive/tags';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { Access, CurrentMember, Redirect, TagNamed, WhenSuspended, redirect } from '../http/index.js';
import { paths } from '../paths.js';

@Controller('tags/:tag/favourite')
@WhenSuspended('allowed')
export class FavouritesController {
  constructor(
    private readonly favourites: FavouriteTags,
    private readonly tags: TagLookup,
  ) {}

  @Post()
  @Access('member')
  async create(@CurrentMember() member: Member, @TagNamed() name: string): Promise<Redirect> {
    const tag = await this.tags.byName(member, name);
    try {
      await this.favourites.add(member, tag.id);
      return redirect(paths.tagWorks(tag), t('This tag is now among the favourites on your home page.'));
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      return new Redirect(paths.tagWorks(tag), { kind: 'error', text: error.message });
    }
  }

  @Delete()
  @Access('member')
  async remove(@CurrentMember() member: Member, @TagNamed() name: string): Promise<Redirect> {
    const tag = await this.tags.byName(member, name);
    await this.favourites.remove(member, tag.id);
    return redirect(paths.tagWorks(tag), t('This tag is no longer a favourite.'));
  }
}
