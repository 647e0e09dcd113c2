import { WebModule } from '../../dist/apps/web/src/web.module.js';

const METHODS = ['GET', 'POST', 'PUT', 'DELETE', 'PATCH'];

/** The route table, as Nest reads it from the decorators. */
export const routes = Reflect.getMetadata('controllers', WebModule).flatMap((controller) =>
  Object.getOwnPropertyNames(controller.prototype)
    .map((name) => controller.prototype[name])
    .filter((handler) => handler !== controller && Reflect.hasMetadata('path', handler))
    .flatMap((handler) =>
      [Reflect.getMetadata('path', handler)].flat().map((path) => ({
        method: METHODS[Reflect.getMetadata('method', handler)],
        pattern: `/${[Reflect.getMetadata('path', controller), path].join('/').split('/').filter(Boolean).join('/')}`,
        controller,
        access: Reflect.getMetadata('access', handler),
        whenSuspended:
          Reflect.getMetadata('whenSuspended', handler) ?? Reflect.getMetadata('whenSuspended', controller),
      })),
    ),
);

export function pathFor({ pattern }, work) {
  const { username } = work.creator;
  const values = {
    workId: work.id,
    chapterId: work.chapters[0].id,
    username,
    pseud: username,
    tag: work.fandoms,
    token: 'unknown',
    tagId: 21,
    changeId: 0,
    kind: 'tag',
    code: 'en',
    file: 'work.epub',
    seriesId: work.seriesId ?? 0,
    revisionId: work.revisionId ?? 0,
    pseudId: 0,
    skinId: 0,
    invitationId: 0,
    citationId: 0,
    commentId: work.commentId ?? 0,
    bookmarkId: work.bookmarkId ?? 0,
    externalId: 0,
    searchId: work.searchId ?? 0,
    subscriptionId: 0,
    userId: work.userId ?? 0,
    adminId: 0,
    caseId: work.caseId ?? 0,
    copyId: 0,
    sealId: 0,
    waveId: 0,
    entryId: 0,
    newsId: 0,
    itemKind: 'work',
    itemId: work.id,
    action: 'none',
    measure: 'note',
    slug: 'none',
    pile: 'none',
    flag: 'none',
    name: work.collectionName ?? 'none',
    type: 'fandom',
    collectionId: 0,
    participantId: 0,
    signUpId: 0,
    promptId: 0,
    claimId: 0,
    assignmentId: 0,
    tagSetId: 0,
    tokenId: 0,
    followId: 0,
    authorId: 0,
  };
  return pattern.replace(/:(\w+)/g, (_, name) => values[name]);
}
