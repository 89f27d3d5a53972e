import { renderHtml, renderMarkdown, renderText, type RenderOptions, type Report } from '@unmoor/library';
import { hasWork } from '@unmoor/library/render/outline';
import { printable, printableJson } from '@unmoor/library/render/printable';
import { shellWord } from '@unmoor/library/text';
import { EXIT, exitCodeOf } from '../exit.js';
import type { Invocation } from '../program.js';
import { renderFailure } from '../render/failure.js';
import { styleOf } from '../render/style.js';
import { writeDetailFile } from './detail-file.js';
import { writeOutputFile } from './output-files.js';
import type { Progress } from './progress.js';

export const isBrief = ({ command, flags }: Invocation): boolean =>
  command.brief === true && !flags.verbose && !flags.check;

/** Puts reports where the flags ask for them. */
export class Presenter {
  readonly #invocation: Invocation;
  readonly #progress: Progress;
  readonly #rendering: RenderOptions;
  #planSaved = false;
  /** The plan is on the screen and the user said no, so it is not printed again. */
  declined = false;
  printed = false;

  constructor(invocation: Invocation, progress: Progress) {
    this.#invocation = invocation;
    this.#progress = progress;
    // Every other command shows what it has just found.
    this.#rendering = invocation.command.name === 'show' ? { now: Date.now() } : {};
  }

  show(report: Report, stream: NodeJS.WriteStream): void {
    this.#progress.stop();
    const gap = this.#progress.acted && stream.isTTY ? '\n' : '';
    const { verbose, kubeconfig } = this.#invocation.flags;
    stream.write(gap + renderText(report, { ...styleOf(stream), ...this.#rendering, verbose, kubeconfig }));
  }

  async savePlan(plan: Report): Promise<void> {
    const { out } = this.#invocation.flags;
    if (out === undefined || this.#planSaved) return;
    await writeOutputFile(out, `${printableJson(plan, 2)}\n`);
    this.#planSaved = true;
  }

  print(report: Report): void {
    const { json, markdown } = this.#invocation.flags;
    this.#progress.stop();
    this.printed = true;
    // A no to a second question comes after changes, and those must be reported.
    this.declined &&= !this.#progress.acted;
    if (json) process.stdout.write(`${printableJson(report, 2)}\n`);
    else if (markdown) process.stdout.write(renderMarkdown(report, this.#rendering));
    else if (!this.declined) this.show(report, process.stdout);
  }

  readonly finish = async (report: Report): Promise<number> => {
    const { flags } = this.#invocation;
    const isTold = await this.#printBriefFailure(report);
    if (!isTold) this.print(report);
    await this.savePlan(report);
    if (flags.html !== undefined) await writeOutputFile(flags.html, renderHtml(report, this.#rendering));
    const nextStep = isTold || flags.json || flags.markdown ? undefined : this.#nextStep(report);
    if (nextStep) process.stdout.write(`${nextStep}\n`);
    return exitCodeOf(report, flags);
  };

  /** Returns whether it did. Where the detail cannot be kept in a file, the whole report is printed instead. */
  async #printBriefFailure(report: Report): Promise<boolean> {
    const { command, flags } = this.#invocation;
    const { kubeconfig, json, markdown } = flags;
    if (!isBrief(this.#invocation) || (json ?? markdown) || exitCodeOf(report) === EXIT.ok) return false;
    const detail = renderText(report, { verbose: true, kubeconfig });
    const file = await writeDetailFile(command.name, detail);
    if (file === undefined) return false;
    this.#progress.stop();
    this.printed = true;
    process.stdout.write(renderFailure(report, command.name, file, kubeconfig));
    return true;
  }

  #nextStep(report: Report): string | undefined {
    const { command, flags } = this.#invocation;
    if (this.declined) return 'Nothing was changed.';
    if (!hasWork(report) || flags.yes || !command.flags.includes('yes')) return undefined;
    if (flags.out === undefined) {
      return `Nothing was changed. To go ahead, run this again with --yes${flags.check ? ' in place of --check' : ''}.`;
    }
    // A plan records no paths, since it may be applied on another machine.
    const files = [
      ...(flags.kubeconfig === undefined ? [] : ['--kubeconfig', flags.kubeconfig]),
      ...(flags.state ?? []).flatMap((path) => (path === '-' ? [] : ['--state', path])),
    ];
    const line = ['unmoor', 'apply', flags.out, ...files, '--yes'].map(shellWord).join(' ');
    return `Nothing was changed. To carry out the saved plan:\n  ${printable(line)}`;
  }
}
