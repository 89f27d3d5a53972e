import { setFlagsFromString } from 'node:v8';
import * as library from '@unmoor/library';
import { printable } from '@unmoor/library/render/printable';
import { messageOf } from '@unmoor/library/text';
import { EXIT } from '../exit.js';
import type { Invocation } from '../program.js';
import { WITHOUT_HOOK } from '../render/failure.js';
import { watchInterrupts } from './interrupt.js';
import { toOptions } from './options.js';
import { checkOutputFiles } from './output-files.js';
import { isBrief, Presenter } from './presenter.js';
import { Progress } from './progress.js';
import { confirm, questionAbout } from './prompt.js';
import { withoutSecrets } from './secrets.js';
import type { Session } from './session.js';

/** Runs one command, and turns whatever it throws into one line and an exit code. */
export async function execute(program: string, invocation: Invocation): Promise<number> {
  // On a large machine V8 lets the heap grow fourfold, so a large account's parsed pages would pass a pod's limit.
  setFlagsFromString('--heap-growing-percent=40');
  const { command, flags } = invocation;
  const progress = new Progress(process.stderr, {
    verbose: flags.verbose,
    shared: command.forwardsSignals,
    brief: isBrief(invocation),
  });
  const presenter = new Presenter(invocation, progress);
  try {
    return await command.run(openSession(invocation, progress, presenter));
  } catch (error) {
    progress.say(`${program}: ${messageOf(error)}`);
    if (command.brief && process.env.UNMOOR_FLAGS !== undefined) progress.say(WITHOUT_HOOK);
    if (error instanceof library.UsageError) return EXIT.usage;
    const unexpected = flags.verbose && !(error instanceof library.UnmoorError);
    for (const line of unexpected ? stackOf(error) : []) progress.say(line);
    // Whoever parses the output is owed a report, also when the cloud could not even be reached.
    if ((flags.json ?? flags.markdown) && !presenter.printed) presenter.print(failureReport(command.name, error));
    return EXIT.incomplete;
  } finally {
    progress.stop();
  }
}

function openSession({ command, flags, args }: Invocation, progress: Progress, presenter: Presenter): Session {
  const options = toOptions(flags, { emptyLogin: command.name === 'apply' });
  if (options.regions && !command.flags.includes('all-regions')) {
    throw new library.UsageError(`${command.name} works in one region; give --region once`);
  }
  checkOutputFiles(flags, ['apply', 'show'].includes(command.name) ? args : []);
  const neverQuit = command.forwardsSignals;
  const signal = watchInterrupts(
    () => {
      if (progress.acted && !neverQuit)
        progress.say('Stopping: nothing new is started. Interrupt again to quit at once.');
    },
    { neverQuit },
  );
  const readsStdin = args.includes('-') || flags.state?.includes('-') === true;
  const onTerminal = process.stdin.isTTY && process.stdout.isTTY && process.stderr.isTTY;
  const interactive = onTerminal && !readsStdin && !flags.json && !flags.markdown;

  const ask = (question: string): Promise<boolean> => {
    progress.stop();
    return confirm(question, signal);
  };
  const consentOf = (): library.Consent => {
    if (flags.yes) return flags.out === undefined || ((plan) => presenter.savePlan(plan).then(() => true));
    if (!interactive || flags.check || flags.out !== undefined || !command.flags.includes('yes')) return false;
    return async (plan) => {
      presenter.show(plan, process.stdout);
      presenter.declined = !(await ask(questionAbout(plan)));
      return !presenter.declined;
    };
  };
  return {
    library,
    flags,
    args,
    options: { ...options, signal, onEvent: progress.onEvent, consent: consentOf() },
    interactive,
    confirm: ask,
    say: (line) => {
      progress.say(line);
    },
    show: (report) => {
      presenter.show(report, process.stderr);
    },
    finish: presenter.finish,
  };
}

function stackOf(error: unknown): string[] {
  return error instanceof Error ? (error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []) : [];
}

function failureReport(command: string, error: unknown): library.Report {
  const problems = [{ message: printable(withoutSecrets(messageOf(error))) }];
  const createdAt = new Date().toISOString();
  return { version: 1, command, outcome: 'incomplete', createdAt, items: [], problems, notes: [] };
}
