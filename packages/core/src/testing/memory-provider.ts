import { systemClock, type Clock } from '../clock.js';
import { CloudError } from '../errors.js';
import type { Controller } from '../model/evidence.js';
import type { DeleteContext, Kind, Provider } from '../model/provider.js';
import type { Resource } from '../model/resource.js';
import { isRealKind, MEMORY_CONTROLLER, MEMORY_KINDS, withoutCalls, type MemoryKind } from './memory-kinds.js';

/** One call to the in-memory cloud. `watch` is a poll for signs of life. */
export interface MemoryCall {
  readonly action: 'list' | 'refresh' | 'watch' | 'delete' | 'stamp';
  readonly kind: string;
  readonly id?: string;
}

export interface MemoryProviderOptions {
  readonly resources?: readonly Resource[];
  /**
   * A real cloud to imitate: its kinds, controllers, selectors and finalizers. None of its calls is made, so it needs no
   * login. `resources` must then have that cloud's shapes.
   */
  readonly like?: Partial<Provider> & Pick<Provider, 'kinds' | 'controllers'>;
  /** Default: the account `test` and the region `local`. */
  readonly scope?: Partial<Provider['scope']>;
  /** Default: network, subnet, machine, load-balancer, interface, security-group, address, volume and credential. */
  readonly kinds?: readonly (MemoryKind | Kind)[];
  /** Default: one that reads the tags `cluster`, `made-by` and `owner`. */
  readonly controllers?: readonly Controller[];
  /** How long a part outlives its whole. Default: not at all. */
  readonly lingerMs?: number;
  /** The run's clock, if it is not the system's. */
  readonly clock?: Clock;
  /** How far the cloud's clock is ahead of the run's. Default: not known. */
  readonly clockOffsetMs?: number;
  /** Default: every resource that an object names is in the listing, or gone. */
  readonly locate?: Provider['locate'];
  /** Runs before each call: throw to fail it, or wait to slow it. */
  readonly onCall?: (call: MemoryCall) => void | Promise<void>;
}

/** A cloud in memory, for tests. Like a real one, it refuses to delete what is in use or protected. */
export class MemoryProvider implements Provider {
  readonly scope: Provider['scope'];
  readonly defaultClusterNames: readonly string[];
  readonly storageDrivers: readonly string[];
  readonly selectors?: readonly string[];
  readonly idSelector?: string;
  readonly bareTags?: boolean;
  readonly kinds: readonly Kind[];
  readonly controllers: readonly Controller[];
  /** Every call so far. */
  readonly calls: MemoryCall[] = [];
  readonly #resources = new Map<string, Resource>();
  readonly #goneAt = new Map<string, number>();
  readonly #options: MemoryProviderOptions;
  readonly #clock: Clock;

  constructor(options: MemoryProviderOptions = {}) {
    this.#options = options;
    this.#clock = options.clock ?? systemClock;
    const { like, kinds = like?.kinds ?? MEMORY_KINDS } = options;
    this.scope = { provider: like?.scope?.provider ?? 'memory', account: 'test', region: 'local', ...options.scope };
    this.kinds = kinds.map((kind) => (isRealKind(kind) ? this.#imitate(kind) : this.#serve(kind)));
    this.controllers = options.controllers ?? like?.controllers ?? [MEMORY_CONTROLLER];
    this.defaultClusterNames = like?.defaultClusterNames ?? ['kubernetes'];
    this.storageDrivers = like?.storageDrivers ?? ['memory'];
    this.selectors = like?.selectors;
    this.idSelector = like?.idSelector;
    this.bareTags = like?.bareTags;
    for (const resource of options.resources ?? []) this.put(resource);
  }

  /** What is in the cloud now. */
  get resources(): Resource[] {
    for (const [id, time] of this.#goneAt) if (time <= this.#clock.now()) this.remove(id);
    return [...this.#resources.values()];
  }

  /** Adds a resource, or replaces the one with its ID. */
  put(resource: Resource): void {
    this.#resources.set(resource.id, resource);
  }

  /** Removes a resource behind unmoor's back, whatever holds it. */
  remove(id: string): void {
    this.#goneAt.delete(id);
    if (!this.#resources.delete(id)) return;
    for (const part of this.#resources.values()) {
      if (part.partOf === id) this.#goneAt.set(part.id, this.#clock.now() + (this.#options.lingerMs ?? 0));
    }
  }

  /** Every finalizer that starts with `cloud/` is this cloud's, unless it imitates another. */
  ownsFinalizer(finalizer: string): boolean {
    return this.#options.like?.ownsFinalizer?.(finalizer) ?? finalizer.startsWith('cloud/');
  }

  hasNetwork(id: string): Promise<boolean> {
    return Promise.resolve(this.resources.some((resource) => resource.id === id || resource.network === id));
  }

  findNetworks(name: string): Promise<string[]> {
    return Promise.resolve(this.resources.flatMap((it) => (it.kind === 'network' && it.name === name ? it.id : [])));
  }

  clockOffsetMs(): number | undefined {
    return this.#options.clockOffsetMs;
  }

  readonly locate: NonNullable<Provider['locate']> = (object, around) => this.#options.locate?.(object, around);

  #imitate(real: Kind): Kind {
    const served = this.#serve(withoutCalls(real));
    return real.stamp ? served : { ...served, stamp: undefined };
  }

  #serve({ permanent, watched, ...kind }: MemoryKind): Kind {
    const call = async (action: MemoryCall['action'], id?: string): Promise<Resource[]> => {
      const made = id === undefined ? { action, kind: kind.name } : { action, kind: kind.name, id };
      this.calls.push(made);
      await this.#options.onCall?.(made);
      return this.resources.filter((resource) => resource.kind === kind.name);
    };
    const reading: Kind = {
      ...kind,
      list: () => call('list'),
      refresh: async (wanted) => (await call('refresh')).filter(({ id }) => wanted.some((other) => other.id === id)),
      ...((watched ?? kind.controlPlane) && { listSignsOfLife: () => call('watch') }),
    };
    if (permanent ?? kind.background) return reading;
    return {
      ...reading,
      delete: async ({ id }, context) => {
        await call('delete', id);
        return this.#delete(id, context);
      },
      stamp: async ({ id }, tags) => {
        const resource = (await call('stamp', id)).find((other) => other.id === id);
        if (resource) this.put({ ...resource, tags: { ...resource.tags, ...tags } });
      },
    };
  }

  #delete(id: string, { cycle, disableProtection }: DeleteContext): 'gone' {
    const resource = this.#resources.get(id);
    if (!resource) return 'gone';
    if (resource.protected && !disableProtection) throw new CloudError('fatal', `${id} is protected`);
    const holds = (user: Resource): boolean =>
      user.uses?.includes(id) === true || resource.usedBy?.includes(user.id) === true;
    const isExcused = (user: Resource): boolean =>
      user.id === id || user.partOf === id || cycle.some((it) => it.id === user.id);
    const user = this.resources.find((other) => holds(other) && !isExcused(other));
    if (user) throw new CloudError('busy', `${id} is in use by ${user.id}`);
    this.remove(id);
    return 'gone';
  }
}
