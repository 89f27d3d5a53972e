// The entry point of the single executable, which is the hook when it is called by the hook's name.
import { basename } from 'node:path';
import { main } from './main.js';
import { UNMOOR, UNMOOR_HOOK } from './programs.js';

// Node runs a single executable as CommonJS, which has no top-level await.
void main(basename(process.argv0) === UNMOOR_HOOK.name ? UNMOOR_HOOK : UNMOOR);
