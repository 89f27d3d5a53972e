import type { Session } from './session/session.js';

/**
 * One subcommand. Its file is loaded for `--help` too, so it imports only types and flags: the library arrives in the
 * session, and anything else that is heavy through `import()`.
 */
export interface Command {
  readonly name: string;
  readonly summary: string;
  /** More for its own `--help`. */
  readonly description?: string;
  /** `<NAME>` is required, `[NAME]` optional, and `...` inside the brackets takes several. */
  readonly argument?: { readonly syntax: string; readonly help: string };
  readonly flags: readonly string[];
  /** Command lines, by what each is for. */
  readonly examples: Readonly<Record<string, string>>;
  /** It passes signals on to a child and waits for it, so a second Ctrl-C must not end the process. */
  readonly forwardsSignals?: boolean;
  /** Terraform repeats all its output in an error, so it shows little progress, and a failure in a few lines. */
  readonly brief?: boolean;
  /** Resolves to the exit code. */
  run(session: Session): Promise<number>;
}
