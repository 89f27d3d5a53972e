/** The base of every error that unmoor throws on purpose. */
export class UnmoorError extends Error {
  override readonly name: string = 'UnmoorError';
}

/** Bad usage or configuration. The message is one line that names the cause and the fix; nothing was changed. */
export class UsageError extends UnmoorError {
  override readonly name: string = 'UsageError';
}

/** A cloud or an API server did not answer at all. */
export class UnreachableError extends UnmoorError {
  override readonly name: string = 'UnreachableError';
}

/** A change was not sent, because its verdict could not be confirmed. It is judged again. */
export class ExpiredError extends UnmoorError {
  override readonly name: string = 'ExpiredError';
}

/**
 * How a call failed. `busy`: still in use, or in a passing state. `transient`: throttled, dropped or a server fault.
 * Both are retried. `denied`: not allowed. `held`: something that will not let go uses it. `fatal`: anything else.
 */
export type Failure = 'busy' | 'transient' | 'denied' | 'held' | 'fatal';

/** A call to a cloud or an API server failed. The message names the call; for a denial, the missing permission. */
export class CloudError extends UnmoorError {
  override readonly name: string = 'CloudError';
  readonly failure: Failure;

  constructor(failure: Failure, message: string, options?: ErrorOptions) {
    super(message, options);
    this.failure = failure;
  }
}

export function isRetryable(error: unknown): boolean {
  return error instanceof CloudError && (error.failure === 'busy' || error.failure === 'transient');
}

export function isDenied(error: unknown): error is CloudError {
  return error instanceof CloudError && error.failure === 'denied';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
