export { MAX_SKIN_LENGTH, type SkinInput } from './skin-fields.js';
export { Skin } from './skin.entity.js';
export { type ListedSkin, Skins, canEditSkin } from './skins.js';
export { SkinsModule } from './skins.module.js';
export { SKIN_CSS, WorkSkins } from './work-skins.js';
export { PublicSkins, permissionOver } from './public-skins.js';
