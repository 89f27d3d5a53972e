import { main } from './main.js';
import { UNMOOR } from './programs.js';

await main(UNMOOR);
