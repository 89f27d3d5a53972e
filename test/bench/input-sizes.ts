import { READERS, USUAL } from '../support/inputs.js';
import { Sandbox } from '../support/sandbox.js';
import { linear, type Result, round, timeNode, UNMOOR } from './measure.js';

async function read(sandbox: Sandbox, input: string, size: number) {
  const [, , make, ending] = USUAL[input];
  const { args, env } = READERS[input];
  sandbox.write('input', await make(size));
  const run = await timeNode([UNMOOR, ...args], { cwd: sandbox.dir, env, reject: false });
  if (!ending.test(run.stdout + run.stderr)) throw new Error(`The ${input} was not read to its end: ${run.stderr}`);
  return run;
}

export async function inputSizes(): Promise<Result> {
  const sandbox = new Sandbox();
  const result: Result = { title: 'Reading each input at a usual size, and at ten times that', table: {}, targets: [] };
  try {
    for (const [input, [size, unit]] of Object.entries(USUAL)) {
      const [usual, large] = [await read(sandbox, input, size), await read(sandbox, input, 10 * size)];
      result.table[`${input}, ${size} ${unit}`] = {
        'CPU seconds': round(usual.cpuSeconds),
        'ten times': round(large.cpuSeconds),
        'peak MB': usual.megabytes,
        'peak MB, ten times': large.megabytes,
      };
      result.targets.push(linear(`${input}: CPU time`, usual.cpuSeconds, large.cpuSeconds));
    }
    return result;
  } finally {
    sandbox.remove();
  }
}
