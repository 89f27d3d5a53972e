import { main } from './main.js';
import { UNMOOR_HOOK } from './programs.js';

await main(UNMOOR_HOOK);
