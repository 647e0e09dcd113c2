import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AdminsModule } from '#archive/admins';
import { BlocklistsModule } from '#archive/blocklists';
import { BookmarksModule } from '#archive/bookmarks';
import { CasesModule } from '#archive/cases';
import { ChallengesModule } from '#archive/challenges';
import { CitationsModule } from '#archive/citations';
import { CoCreatorsModule } from '#archive/cocreators';
import { CollectionsModule } from '#archive/collections';
import { CommentsModule } from '#archive/comments';
import { CountsModule } from '#archive/counts';
import { DownloadsModule } from '#archive/downloads';
import { FeedsModule } from '#archive/feeds';
import { GiftsModule } from '#archive/gifts';
import { HistoryModule } from '#archive/history';
import { ImportingModule } from '#archive/importing';
import { InvitationsModule } from '#archive/invitations';
import { KudosModule } from '#archive/kudos';
import { LeavingModule } from '#archive/leaving';
import { ModerationModule } from '#archive/moderation';
import { NewsModule } from '#archive/news';
import { NotificationsModule } from '#archive/notifications';
import { OpenDoorsModule } from '#archive/opendoors';
import { OutsideModule } from '#archive/outside';
import { PostingModule } from '#archive/posting';
import { SearchModule } from '#archive/search';
import { SeriesModule } from '#archive/series';
import { SettingsModule } from '#archive/settings';
import { SiteModule } from '#archive/site';
import { SkinsModule } from '#archive/skins';
import { SubscriptionsModule } from '#archive/subscriptions';
import { TagsModule } from '#archive/tags';
import { TagSetsModule } from '#archive/tagsets';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { WranglingModule } from '#archive/wrangling';
import { BrowserLogins } from './accounts/browser-logins.js';
import { PasswordsController } from './accounts/passwords.controller.js';
import { SessionsController } from './accounts/sessions.controller.js';
import { SignUpsController } from './accounts/sign-ups.controller.js';
import { BannerPages } from './admin/content/banner-pages.js';
import { CONSOLE_CONTROLLERS } from './admin/controllers.js';
import { AccountPages } from './admin/members/account-pages.js';
import { ApiViews } from './api/api-views.js';
import { API_CONTROLLERS } from './api/controllers.js';
import { BookmarkBlurbs } from './bookmarks/bookmark-blurbs.js';
import { BookmarkListsController } from './bookmarks/bookmark-lists.controller.js';
import { BookmarksController } from './bookmarks/bookmarks.controller.js';
import { BulkController } from './bulk/bulk.controller.js';
import { ChallengePages } from './challenges/challenge-pages.js';
import { COLLECTION_CONTROLLERS } from './collections/controllers.js';
import { CommentModerationController } from './comments/comment-moderation.controller.js';
import { CommentPages } from './comments/comment-pages.js';
import { CommentsController } from './comments/comments.controller.js';
import { InboxController } from './comments/inbox.controller.js';
import { DownloadLinks } from './downloads/download-links.js';
import { DownloadsController } from './downloads/downloads.controller.js';
import { HubCallbacksController } from './feeds/callbacks.controller.js';
import { FeedReplies } from './feeds/feed-replies.js';
import { FeedsController } from './feeds/feeds.controller.js';
import { FeedFollowsController } from './feeds/follows.controller.js';
import { FilteredListings } from './filters/filtered-listings.js';
import { LanguagesController } from './filters/languages.controller.js';
import { WorkIndexController } from './filters/work-index.controller.js';
import { SavedSearchesController } from './following/saved-searches.controller.js';
import { SubscriptionsController } from './following/subscriptions.controller.js';
import { UnsubscribeController } from './following/unsubscribe.controller.js';
import { UpdatesController } from './following/updates.controller.js';
import { HealthController } from './health/health.controller.js';
import { HistoryErasingController } from './history/erasing.controller.js';
import { HistoryController } from './history/history.controller.js';
import { MarksController } from './history/marks.controller.js';
import { HomeController } from './home/home.controller.js';
import { AccessGuard } from './http/access.guard.js';
import { Admission } from './http/admission.js';
import { FormTokens } from './http/form-tokens.js';
import { GuestPages } from './http/guest-pages.js';
import { RefusalsFilter } from './http/refusals.filter.js';
import { Responder } from './http/responder.js';
import { ImportsController } from './importing/imports.controller.js';
import { InvitationsController } from './invitations/invitations.controller.js';
import { InviteRequestsController } from './invitations/invite-requests.controller.js';
import { KudosController } from './kudos/kudos.controller.js';
import { DeparturesController } from './leaving/departures.controller.js';
import { OrphansController } from './leaving/orphans.controller.js';
import { Blurbs } from './listings/blurbs.js';
import { NewsController } from './news/news.controller.js';
import { AuthorChoicesController } from './opendoors/author-choices.controller.js';
import { ImportApiController } from './opendoors/import-api.controller.js';
import { OriginalAuthorsController } from './opendoors/original-authors.controller.js';
import { ChapterOrderController } from './posting/chapter-order.controller.js';
import { ChapterPostingController } from './posting/chapter-posting.controller.js';
import { DeletionsController } from './posting/deletions.controller.js';
import { EditableWorks } from './posting/editable-works.js';
import { LinkChoices } from './posting/link-choices.js';
import { RestrictionsController } from './posting/restrictions.controller.js';
import { SchedulesController } from './posting/schedules.controller.js';
import { WorkPostingController } from './posting/work-posting.controller.js';
import { ReadingController } from './reading/reading.controller.js';
import { ConversationsController } from './reports/conversations.controller.js';
import { ReportsController } from './reports/reports.controller.js';
import { RevisionsController } from './revisions/revisions.controller.js';
import { AutocompleteController } from './search/autocomplete.controller.js';
import { PeopleSearchController } from './search/people-search.controller.js';
import { TagSearchController } from './search/tag-search.controller.js';
import { WorkSearchController } from './search/work-search.controller.js';
import { SeriesEditingController } from './series/series-editing.controller.js';
import { SeriesController } from './series/series.controller.js';
import { AccountChangesController } from './settings/account-changes.controller.js';
import { LoginsController } from './settings/logins.controller.js';
import { MemberTwoStepsController } from './settings/two-steps.controller.js';
import { PreferencesController } from './settings/preferences.controller.js';
import { CreatorshipsController } from './sharing/creatorships.controller.js';
import { GiftsController } from './sharing/gifts.controller.js';
import { RelatedWorksController } from './sharing/related-works.controller.js';
import { ShareController } from './sharing/share.controller.js';
import { AvoidancesController } from './sifting/avoidances.controller.js';
import { BlocklistController } from './sifting/blocklist.controller.js';
import { FaceController } from './site/face.controller.js';
import { LanguageController } from './site/language.controller.js';
import { FaqController } from './site/faq.controller.js';
import { SitePagesController } from './site/site-pages.controller.js';
import { SkinsController } from './skins/skins.controller.js';
import { StatisticsController } from './statistics/statistics.controller.js';
import { BrowsingController } from './tags/browsing.controller.js';
import { FavouritesController } from './tags/favourites.controller.js';
import { TagTies } from './tags/tag-buttons.js';
import { TagsController } from './tags/tags.controller.js';
import { DashboardsController } from './users/dashboards.controller.js';
import { ProfilesController } from './users/profiles.controller.js';
import { PseudsController } from './users/pseuds.controller.js';
import { Subjects } from './users/subjects.js';
import { UserWorksController } from './users/user-works.controller.js';
import { WorksController } from './works/works.controller.js';
import { AssignmentsController } from './wrangling/assignments.controller.js';
import { BinsController } from './wrangling/bins.controller.js';
import { Desk } from './wrangling/desk.js';
import { ListActionsController } from './wrangling/list-actions.controller.js';
import { LogController } from './wrangling/log.controller.js';
import { TagCommentsController } from './wrangling/tag-comments.controller.js';
import { TagEditsController } from './wrangling/tag-edits.controller.js';

/** Pages combine areas freely, so they share one module. */
@Module({
  imports: [
    SettingsModule,
    AdminsModule,
    UsersModule,
    TagsModule,
    WorksModule,
    SkinsModule,
    SeriesModule,
    GiftsModule,
    CitationsModule,
    CountsModule,
    CoCreatorsModule,
    CollectionsModule,
    TagSetsModule,
    ChallengesModule,
    PostingModule,
    ImportingModule,
    DownloadsModule,
    WranglingModule,
    LeavingModule,
    SearchModule,
    BlocklistsModule,
    CommentsModule,
    KudosModule,
    HistoryModule,
    BookmarksModule,
    SubscriptionsModule,
    InvitationsModule,
    SiteModule,
    NewsModule,
    ModerationModule,
    CasesModule,
    NotificationsModule,
    OutsideModule,
    FeedsModule,
    OpenDoorsModule,
  ],
  controllers: [
    ...CONSOLE_CONTROLLERS,
    ...COLLECTION_CONTROLLERS,
    ...API_CONTROLLERS,
    AccountChangesController,
    LoginsController,
    MemberTwoStepsController,
    AssignmentsController,
    AuthorChoicesController,
    AutocompleteController,
    AvoidancesController,
    BinsController,
    BlocklistController,
    BookmarkListsController,
    BookmarksController,
    BrowsingController,
    BulkController,
    ChapterOrderController,
    ChapterPostingController,
    CommentModerationController,
    CommentsController,
    ConversationsController,
    CreatorshipsController,
    DashboardsController,
    DeletionsController,
    DeparturesController,
    DownloadsController,
    FaceController,
    FaqController,
    LanguageController,
    FavouritesController,
    FeedFollowsController,
    FeedsController,
    GiftsController,
    HealthController,
    HistoryController,
    HistoryErasingController,
    HomeController,
    HubCallbacksController,
    ImportApiController,
    ImportsController,
    InboxController,
    InvitationsController,
    InviteRequestsController,
    KudosController,
    LanguagesController,
    ListActionsController,
    LogController,
    MarksController,
    NewsController,
    OriginalAuthorsController,
    OrphansController,
    PasswordsController,
    PeopleSearchController,
    PreferencesController,
    ProfilesController,
    PseudsController,
    ReadingController,
    RelatedWorksController,
    ReportsController,
    RestrictionsController,
    RevisionsController,
    SchedulesController,
    SeriesController,
    SeriesEditingController,
    SessionsController,
    ShareController,
    SignUpsController,
    SitePagesController,
    SkinsController,
    StatisticsController,
    SubscriptionsController,
    TagCommentsController,
    TagEditsController,
    TagSearchController,
    TagsController,
    UnsubscribeController,
    UpdatesController,
    SavedSearchesController,
    UserWorksController,
    WorkIndexController,
    WorkPostingController,
    WorkSearchController,
    WorksController,
  ],
  providers: [
    AccountPages,
    Admission,
    ApiViews,
    BannerPages,
    Blurbs,
    BookmarkBlurbs,
    BrowserLogins,
    ChallengePages,
    CommentPages,
    Desk,
    DownloadLinks,
    EditableWorks,
    FeedReplies,
    FilteredListings,
    FormTokens,
    GuestPages,
    LinkChoices,
    Responder,
    Subjects,
    TagTies,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useExisting: Responder },
    { provide: APP_FILTER, useClass: RefusalsFilter },
  ],
})
export class WebModule {}
