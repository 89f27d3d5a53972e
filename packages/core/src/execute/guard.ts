import pLimit, { type LimitFunction } from 'p-limit';
import { unique } from '../collections.js';
import { idOf } from '../correlate/finding.js';
import { mayBeAnyClusters } from '../decide/namesakes.js';
import { CloudError, ExpiredError, isDenied, messageOf } from '../errors.js';
import type { Cluster } from '../model/cluster.js';
import type { Context } from '../model/context.js';
import type { Resource } from '../model/resource.js';
import { rethrowIfFinal } from '../observe/retry.js';
import { Batcher } from './batcher.js';
import { objectsBehind, type Change } from './planned-change.js';
import { FreshView } from './fresh-view.js';
import type { Job } from './job.js';
import { clamp, retryInterval, waitWhile, whenReachable } from './wait.js';

/** A change is sent within 5 s of its reads. This leaves a second for the request itself. */
const MAX_READ_AGE_MS = 4000;
/** Where every read is slow, one that has only just ended is not repeated. */
const MIN_READ_AGE_MS = 1000;
const WATCH_INTERVAL_MS = 10_000;
/** Under a rate limit, fewer changes are let in, so that they wait for their turn before their reads and not after. */
const IN_FLIGHT = { least: 6, usual: 40, targetAgeMs: 2500 };
/** Some reads list a whole kind, so a long queue may grow its batches until there are no more than these. */
const FEWEST_BATCHES = 5;

interface Reading {
  readonly startedAt: number;
  readonly endedAt: number;
  /** The resources that still exist, by ID. */
  readonly resources: ReadonlyMap<string, Resource>;
}

interface Queue {
  readonly limit: LimitFunction;
  readonly reads: Batcher<Change, Reading>;
  /** How many changes go into one call. */
  readonly perCall: number;
  /** How many changes have joined it. */
  asked: number;
}

/** A context whose `mutate` and `beforeSend` reject with {@link ExpiredError} unless fresh facts confirm the change. */
export interface GuardedContext extends Context {
  readonly beforeSend: () => Promise<void>;
}

/** The one check before every change: it reads again what the verdict rests on, and runs the policy on that. */
export class Guard {
  readonly #job: Job;
  readonly #context: Context;
  readonly #view: FreshView;
  readonly #queues = new Map<string, Queue>();
  #watchedAt: number;
  #watching: Promise<unknown> | undefined;
  #wasPollSlow = false;
  #thawed = false;

  /** `gone` is what the run has deleted so far. */
  constructor(job: Job, gone: ReadonlySet<string>, context: Context) {
    this.#job = job;
    this.#context = context;
    this.#view = new FreshView(job, gone, context);
    this.#watchedAt = job.decision.snapshot.takenAt;
  }

  /** Runs `work` when its turn has come. Nothing is read until it calls `read`, `beforeSend` or `mutate`. */
  run<Result>(
    change: Change,
    work: (context: GuardedContext, read: () => Promise<Reading['resources']>) => Promise<Result>,
  ): Promise<Result> {
    const context = this.#context;
    const queue = this.#queueFor(change);
    const { limit, reads } = queue;
    queue.asked++;
    let latest: Reading | undefined;
    let longestWaitMs = 0;
    let isCloudSlow = false;
    const read = async (): Promise<Reading['resources']> => {
      if (latest) longestWaitMs = Math.max(longestWaitMs, context.clock.now() - latest.startedAt);
      for (let attempts = 0; ; attempts++) {
        await this.watch();
        const now = context.clock.now();
        // One slow answer is asked for again. After two in a row, a third would be no fresher.
        isCloudSlow ||= attempts === 2;
        const hasJustEnded = latest && (attempts === 2 || now - latest.endedAt <= MIN_READ_AGE_MS);
        if (latest && (now - latest.startedAt <= MAX_READ_AGE_MS || (isCloudSlow && hasJustEnded)))
          return latest.resources;
        latest = await reads.ask(change, this.#spacingMs()).catch((error: unknown) => {
          // What was denied may be another change's object.
          if (isDenied(error)) return this.#read([change]);
          throw error;
        });
      }
    };
    const beforeSend = async (): Promise<void> => {
      this.#confirm(change, await read());
    };
    const mutate: Context['mutate'] = async (mutation, send, options) => {
      if (options?.evenIfAborted) return context.mutate(mutation, send, options);
      await beforeSend();
      // The listener for `mutating` may have taken its time.
      return context.mutate(mutation, () => beforeSend().then(send));
    };
    return limit(async () => {
      context.signal.throwIfAborted();
      try {
        return await work({ ...context, beforeSend, mutate }, read);
      } finally {
        const step = longestWaitMs > IN_FLIGHT.targetAgeMs ? -1 : 1;
        const most = Math.max(IN_FLIGHT.usual, Math.ceil(queue.asked / FEWEST_BATCHES));
        limit.concurrency = change.batchSize ?? clamp(limit.concurrency + step, IN_FLIGHT.least, most);
      }
    });
  }

  /** Reads the signs of life and the freeze, if that is due. It waits for as long as they cannot be read. */
  async watch(): Promise<void> {
    while (this.#context.clock.now() - this.#watchedAt >= WATCH_INTERVAL_MS) {
      await (this.#watching ??= this.#poll().finally(() => (this.#watching = undefined)));
    }
    if (this.#thawed) throw new ExpiredError('the cluster was thawed');
  }

  #poll(): Promise<unknown> {
    const context = this.#context;
    const { cluster, watchesFreeze, decision } = this.#job;
    const watched = clustersToWatch(decision);
    let warned = false;
    return waitWhile(context, async (waitedMs) => {
      const startedAt = context.clock.now();
      try {
        const [thawed] = await Promise.all([
          cluster && watchesFreeze ? isThawed(cluster, context) : false,
          this.#view.readSignsOfLife(watched),
        ]);
        this.#thawed ||= thawed;
        // Where every poll is slow, they must leave time for changes between them.
        const halfAgo = context.clock.now() - WATCH_INTERVAL_MS / 2;
        this.#watchedAt = this.#wasPollSlow ? Math.max(startedAt, halfAgo) : startedAt;
        this.#wasPollSlow = startedAt < halfAgo;
        return undefined;
      } catch (error) {
        rethrowIfFinal(error, context);
        const message = `changes are paused while the cluster's state cannot be read: ${messageOf(error)}`;
        if (!warned) context.emit({ type: 'warning', message });
        warned = true;
        return { what: "the cluster's state to be readable", pauseMs: retryInterval(waitedMs) };
      }
    });
  }

  #confirm(change: Change, current: Reading['resources']): void {
    const ids = change.resources.map(idOf);
    const [unreadable] = ids.flatMap((id) => current.get(id)?.unreadable ?? []);
    if (unreadable !== undefined) throw new CloudError('transient', unreadable);
    const keys = [...ids, ...change.objects.map(({ uid }) => uid)];
    if (!keys.some((key) => this.#view.outdated.has(key)) && change.isDue(this.#view.decision)) return;
    const message = `what is known of ${change.label} has changed, so it is judged again`;
    this.#context.emit({ type: 'debug', message });
    throw new ExpiredError(message);
  }

  /** Reads share the rate limit with changes, so a long queue gets fewer and larger batches. */
  #spacingMs(): number {
    const queued = [...this.#queues.values()].reduce(
      (sum, { limit, perCall }) => sum + limit.pendingCount / perCall,
      0,
    );
    return clamp(queued * 20, 50, 2000);
  }

  #queueFor({ kind, batchSize }: Change): Queue {
    const queue = this.#queues.get(kind) ?? {
      asked: 0,
      perCall: batchSize ?? 1,
      limit: pLimit(batchSize ?? IN_FLIGHT.usual),
      reads: new Batcher((changes: readonly Change[]) => this.#read(changes), this.#context),
    };
    this.#queues.set(kind, queue);
    return queue;
  }

  /** The cloud first, as in a listing: its tags say which objects to read. */
  async #read(changes: readonly Change[]): Promise<Reading> {
    const { clock } = this.#context;
    const startedAt = clock.now();
    const resources = await this.#view.readResources(
      changes.flatMap((change) => change.resources),
      new Set(changes.flatMap((change) => change.inspected)),
    );
    let attempts = 0;
    if (this.#job.cluster) {
      await whenReachable(this.#context, async () => {
        attempts++;
        await Promise.all(objectsBehind(changes, this.#view.decision).map((names) => this.#view.readObjects(names)));
      });
    }
    // After a wait for the API server, the cloud's answers are too old.
    return attempts > 1 ? this.#read(changes) : { startedAt, endedAt: clock.now(), resources };
  }
}

/** Rejects if the freeze cannot be read. */
export async function isThawed(cluster: Cluster, context: Context): Promise<boolean> {
  if (cluster.readFreeze) return (await cluster.readFreeze(context)) === undefined;
  const { frozenFor, failures = [] } = await cluster.inventory(context);
  return frozenFor === undefined && failures.length === 0;
}

/** By tag, what names no cluster may be of any that is named in its network, or anywhere if it lies in none. */
function clustersToWatch({ snapshot: { names, graph, knowledge }, proven }: Job['decision']): readonly string[] {
  if (names.length > 0) return names;
  const places = new Set(
    [...proven].filter((it) => mayBeAnyClusters(it, knowledge)).map(({ resource }) => resource.network),
  );
  const neighbours = graph.findings.filter(({ resource }) => places.has(undefined) || places.has(resource.network));
  return unique([...proven, ...neighbours].flatMap(({ clusters }) => clusters));
}
