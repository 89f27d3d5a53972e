export * from './cluster.js';
export * from './cluster-api.js';
export * from './gateway.js';
export * from './infrastructure.js';
export * from './leaks.js';
export * from './listing.js';
export * from './project.js';
