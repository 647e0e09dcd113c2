export { DataFolder, buildId, projectPath } from './folders.js';
export { SetupProblem } from './setup-problem.js';
export { LOCAL_CLUSTER_FILE, type Settings, readSettings } from './settings.js';
export { type HostRole, REDIS_NAMES, type RedisName } from './settings-schema.js';
export { PORT_BLOCK_SIZE, type PrivatePorts, privatePortsFrom } from './private-ports.js';
export { Site, type SiteAddress, type SiteHost } from './site.js';
export { bytesIn, duration, hostAndPortIn, megabytesIn, wholeNumber, yesOrNo } from './values.js';
export { checked, lineOf, readYamlFile } from './yaml-file.js';
