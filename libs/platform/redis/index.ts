export { RedisConnections, askRedis } from './redis-connections.js';
