import type { Phase, RunEvent, Wait } from '@unmoor/library';
import { extraName, hasWork, scopeOf, shortId, tallyOf } from '@unmoor/library/render/outline';
import { printable } from '@unmoor/library/render/printable';
import { formatDuration } from '@unmoor/library/text';
import { styleOf, type Colors } from '../render/style.js';
import { withoutSecrets } from './secrets.js';
import { StatusLines } from './status-lines.js';

export interface ProgressOptions {
  /** Only the plan's tally, warnings and the heartbeat. */
  readonly brief?: boolean;
  readonly verbose?: boolean;
  /** Another program writes to the same terminal, so nothing is redrawn and only real waits get a heartbeat. */
  readonly shared?: boolean;
}

const PHASES: Record<Phase, string> = {
  observe: 'reading',
  freeze: 'freezing the cluster',
  stamp: 'stamping resources',
  drain: 'draining the cluster',
  sweep: 'sweeping',
  verify: 'verifying with a fresh listing',
};
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const TICK_MS = 125;
export const HEARTBEAT_MS = 10_000;
const MOST_WAITS = 5;

/** Says what a run is doing: redrawn in place on a terminal, and as plain lines with a heartbeat anywhere else. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  readonly #options: ProgressOptions;
  readonly #colors: Colors;
  readonly #status?: StatusLines;
  readonly #startedAt = Date.now();
  #spokeAt = Date.now();
  #timer?: NodeJS.Timeout;
  #phase: Phase = 'observe';
  #waits: readonly Wait[] = [];
  #acting = false;

  constructor(stream: NodeJS.WriteStream, options: ProgressOptions, env = process.env) {
    this.#stream = stream;
    this.#options = options;
    this.#colors = styleOf(stream, env).colors;
    const live = stream.isTTY && stream.columns > 0 && env.TERM !== 'dumb' && !env.CI && !options.shared;
    if (live) this.#status = new StatusLines(stream);
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.type === 'prompt') {
      // The question stays the last thing on the screen until the run goes on.
      this.stop();
      this.#stream.write(event.text);
      return;
    }
    if (!this.#timer) this.#start();
    if (event.type === 'plan' || event.type === 'mutating') this.#acting = true;
    const line = this.#lineFor(event);
    if (event.type === 'phase') this.#phase = event.phase;
    if (event.type === 'waiting') this.#waits = event.waits;
    if (line !== undefined) this.#log(line);
  };

  /** Prints one line for good. */
  say(line: string): void {
    this.#write(clean(line));
  }

  /** Leaves the terminal to a report or a question. The next event starts it again. */
  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#status?.clear();
  }

  /** Whether a change may have been made. */
  get acted(): boolean {
    return this.#acting;
  }

  #lineFor(event: RunEvent): string | undefined {
    const { verbose, brief } = this.#options;
    if (brief && !['plan', 'warning'].includes(event.type)) return undefined;
    switch (event.type) {
      case 'phase':
        return this.#status || event.phase === 'observe' || event.phase === this.#phase
          ? undefined
          : PHASES[event.phase];
      case 'plan':
        return hasWork(event.plan) ? `${scopeOf(event.plan)}: ${tallyOf(event.plan.items)}` : undefined;
      case 'gone':
        return ['gone:', event.kind, shortId(event), extraName(event)].filter(Boolean).join(' ');
      case 'mutated': {
        const { mutation, error } = event;
        // A deletion is news when it is over. A failed call is retried, or ends up in the report.
        if (!verbose && (mutation.action === 'delete' || error !== undefined)) return undefined;
        const detail = error === undefined ? mutation.detail : `failed: ${error}`;
        return `${mutation.action}: ${mutation.kind} ${shortId(mutation)}${detail ? ` (${detail})` : ''}`;
      }
      case 'note':
      case 'warning':
        // The report repeats these, and in a dry run it follows at once.
        return this.#acting || verbose || (brief && event.code === 'unread')
          ? `${event.type}: ${event.message}`
          : undefined;
      case 'debug':
        return verbose ? event.message : undefined;
      default:
        return undefined;
    }
  }

  #start(): void {
    this.#spokeAt = Date.now();
    this.#timer = setInterval(() => {
      if (this.#status) this.#draw(this.#status);
      else if (Date.now() - this.#spokeAt >= HEARTBEAT_MS) this.#heartbeat();
    }, TICK_MS).unref();
  }

  #draw(status: StatusLines): void {
    const frame = SPINNER.charAt(Math.floor(Date.now() / TICK_MS) % SPINNER.length);
    const activity = `${this.#colors.cyan(frame)} ${this.#activity()}, ${since(this.#startedAt)}`;
    status.draw([activity, ...this.#waitLines().map((line) => this.#colors.dim(clean(line)))]);
  }

  #heartbeat(): void {
    for (const line of this.#waitLines()) this.#log(line);
    if (this.#waits.length === 0 && !this.#options.shared) this.#log(`still ${this.#activity()}`);
  }

  #activity(): string {
    return this.#phase === 'observe' && this.#acting ? 'working' : PHASES[this.#phase];
  }

  #waitLines(): string[] {
    const longest = [...this.#waits].sort((one, other) => one.since - other.since).slice(0, MOST_WAITS);
    const others = this.#waits.length - longest.length;
    const lines = longest.map((wait) => `waiting for ${wait.what}, ${since(wait.since)}`);
    return others > 0 ? [...lines, `waiting for ${others} more`] : lines;
  }

  #log(line: string): void {
    const stamp = this.#status ? since(this.#startedAt).padStart(5) : `unmoor [${since(this.#startedAt)}]`;
    this.#write(`${this.#colors.dim(stamp)} ${clean(line)}`);
  }

  #write(line: string): void {
    this.#status?.clear();
    this.#stream.write(`${line}\n`);
    this.#spokeAt = Date.now();
  }
}

const clean = (line: string): string => printable(withoutSecrets(line));

function since(start: number): string {
  const seconds = Math.floor((Date.now() - start) / 1000);
  return seconds < 1 ? '0s' : formatDuration(seconds * 1000);
}
