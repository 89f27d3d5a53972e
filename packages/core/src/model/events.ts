import type { Report } from './report.js';
import type { Scope } from './resource.js';

/** One change to a cloud or a cluster. */
export interface Mutation {
  /** A verb: `delete`, `stamp`, `strip-finalizer`. */
  readonly action: string;
  readonly kind: string;
  readonly id: string;
  readonly detail?: string;
}

/** The step that a run is at. A run can come back to an earlier one. */
export type Phase = 'observe' | 'freeze' | 'stamp' | 'drain' | 'sweep' | 'verify';

/** Something that a run is waiting for. */
export interface Wait {
  /** "3 interfaces of load balancer k8s-web still held by the cloud" */
  readonly what: string;
  /** When the wait began, in milliseconds since the epoch. */
  readonly since: number;
}

/** All that a run has to say while it works. */
export type RunEvent =
  | { readonly type: 'phase'; readonly phase: Phase }
  // The plan, just before it is carried out.
  | { readonly type: 'plan'; readonly plan: Report }
  // If the listener throws or rejects, the change is not made. A run that can span regions gives the scope.
  | { readonly type: 'mutating'; readonly mutation: Mutation; readonly scope?: Scope }
  | { readonly type: 'mutated'; readonly mutation: Mutation; readonly scope?: Scope; readonly error?: string }
  | { readonly type: 'gone'; readonly kind: string; readonly id: string; readonly name?: string }
  // Replaces the previous list. Empty when nothing is awaited.
  | { readonly type: 'waiting'; readonly waits: readonly Wait[] }
  // Also kept in the report's notes.
  | { readonly type: 'note' | 'warning'; readonly message: string; readonly code?: string }
  // What a login program, such as a kubeconfig's plugin, says to the user. Show it at once and as it is.
  | { readonly type: 'prompt'; readonly text: string }
  // For `--verbose`. Never holds a secret.
  | { readonly type: 'debug'; readonly message: string };

/** A promise that it returns for `mutating` is awaited. */
export type EventListener = (event: RunEvent) => unknown;
