export { PlatformModule, openApplication } from './platform.module.js';
