export { DataFolder, buildId, projectPath } from './folders.js';
export { SetupProblem } from './setup-problem.js';
export { type Settings, readSettings } from './settings.js';
export { REDIS_NAMES, type RedisName } from './settings-schema.js';
export { PORT_BLOCK_SIZE, type PrivatePorts } from './private-ports.js';
export { Site, type SiteAddress } from './site.js';
export { duration, megabytesIn, wholeNumber, yesOrNo } from './values.js';
export { checked, lineOf, readYamlFile } from './yaml-file.js';
