import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { CountsModule } from '#archive/counts';
import { PostingModule } from '#archive/posting';
import { SearchModule } from '#archive/search';
import { TagsModule } from '#archive/tags';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { PasswordsController } from './accounts/passwords.controller.js';
import { SessionsController } from './accounts/sessions.controller.js';
import { SignUpsController } from './accounts/sign-ups.controller.js';
import { HealthController } from './health/health.controller.js';
import { HomeController } from './home/home.controller.js';
import { AccessGuard } from './http/access.guard.js';
import { Admission } from './http/admission.js';
import { FormTokens } from './http/form-tokens.js';
import { GuestPages } from './http/guest-pages.js';
import { OnceInterceptor } from './http/once.interceptor.js';
import { RefusalsFilter } from './http/refusals.filter.js';
import { Responder } from './http/responder.js';
import { Blurbs } from './listings/blurbs.js';
import { SearchController } from './listings/search.controller.js';
import { TagWorksController } from './listings/tag-works.controller.js';
import { ChapterOrderController } from './posting/chapter-order.controller.js';
import { ChapterPostingController } from './posting/chapter-posting.controller.js';
import { DeletionsController } from './posting/deletions.controller.js';
import { EditableWorks } from './posting/editable-works.js';
import { WorkPostingController } from './posting/work-posting.controller.js';
import { DashboardsController } from './users/dashboards.controller.js';
import { ProfilesController } from './users/profiles.controller.js';
import { WorksController } from './works/works.controller.js';

/** Pages combine areas freely, so they share one module. */
@Module({
  imports: [UsersModule, TagsModule, WorksModule, CountsModule, PostingModule, SearchModule],
  controllers: [
    HealthController,
    HomeController,
    SignUpsController,
    SessionsController,
    PasswordsController,
    DashboardsController,
    ProfilesController,
    SearchController,
    TagWorksController,
    WorksController,
    WorkPostingController,
    ChapterPostingController,
    ChapterOrderController,
    DeletionsController,
  ],
  providers: [
    Admission,
    Blurbs,
    EditableWorks,
    FormTokens,
    GuestPages,
    Responder,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useExisting: Responder },
    { provide: APP_INTERCEPTOR, useClass: OnceInterceptor },
    { provide: APP_FILTER, useClass: RefusalsFilter },
  ],
})
export class WebModule {}
