export * from './project.js';
export * from './records.js';
