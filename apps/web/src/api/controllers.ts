import { ApiBookmarksController } from './bookmarks.controller.js';
import { ApiBrowsingController } from './browsing.controller.js';
import { ApiOwnReadingController } from './own-reading.controller.js';
import { ApiPostingController } from './posting.controller.js';
import { ApiReferenceController } from './reference.controller.js';
import { ApiSearchController } from './search.controller.js';
import { TokensController } from './tokens.controller.js';
import { ApiWorksController } from './works.controller.js';

/** The API's page lists the endpoints in the order of the imports above. */
export const API_CONTROLLERS = [
  ApiWorksController,
  ApiSearchController,
  ApiPostingController,
  ApiBrowsingController,
  ApiBookmarksController,
  ApiOwnReadingController,
  ApiReferenceController,
  TokensController,
];
