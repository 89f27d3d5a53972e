import { apply, prune, run } from '../../packages/core/src/index.js';
import { buildAccount, hasContext } from './account.js';
import { scheduleDestroy, scheduleHappening } from './happenings.js';
import { ModelCluster } from './kubernetes.js';
import { Weather } from './weather.js';

/** One account, and the command that a user gives on it. */
export class Trial {
  /** What happened while the command ran, as `{ name, heededFrom }`. */
  happened;

  constructor(cloud, blueprint, options = {}) {
    const { command } = blueprint;
    Object.assign(this, { cloud, blueprint, options, form: command.form });
    this.account = buildAccount(cloud, blueprint, options);
    this.weather = new Weather(options);
    [this.target] = this.account.clusters;
    if (hasContext(command)) {
      const isStranger = (other) => other.alive && other.nodes !== 'stopped' && !shareName(other, this.target);
      this.context = (command.mistaken && this.account.clusters.find(isStranger)) || this.target;
      this.cluster = new ModelCluster(this.account, this.context, this.weather, command);
    }
    this.request = this.#requestFor(command);
    this.names = this.form === 'tag' ? [] : [this.request.cluster, ...this.request.aliases];
    if (options.time) scheduleHappening(this, options.time);
    if (this.form === 'hook' && command.destroy === 'soon') scheduleDestroy(this);
  }

  /** The same command in the same weather, on another account or on this one as it was at first. */
  on(blueprint) {
    return new Trial(this.cloud, blueprint, this.options);
  }

  plan() {
    return this.#conduct(run, this.request, false);
  }

  carryOut() {
    return this.#conduct(run, this.request, true);
  }

  /** The plan of a prune of every dead cluster, with this command's wishes. */
  planPrune() {
    const { data, disableProtection, keep } = this.request;
    const request = { match: ['*'], olderThanMs: 0, data, disableProtection, keep };
    const inRegion = (_, { provider, ...rest }) =>
      prune([{ region: '', connect: async () => provider }], request, rest);
    return this.#conduct(inRegion, undefined, false);
  }

  apply(plan) {
    return this.#conduct(apply, plan, true);
  }

  /** All that any read of the account or of the context could show. */
  appearance() {
    const resources = this.account
      .all()
      .map((it) => [it.kind, it.id, it.record(), it.tags, it.words, it.shows?.(), it.protected, it.pool]);
    return JSON.stringify([this.request, [...this.account.managed], resources, this.cluster?.manifests()]);
  }

  destroyCluster() {
    const { account, target } = this;
    const carried = target.node.holds.filter((id) => account.get(id)?.carried);
    for (const resource of account.all()) {
      if (resource.lifeOf === target) account.destroy(resource.id);
      // A group let a load balancer reach the node.
      if (resource.cluster === target) resource.needs = resource.needs.filter((id) => !carried.includes(id));
    }
    target.alive = false;
  }

  /** Destroys the cluster, so that the next command is a sweep that takes all the data it can. */
  bury() {
    this.destroyCluster();
    this.cluster = undefined;
    this.request = { ...this.request, operation: 'sweep', data: 'force', trustContext: false };
  }

  async #conduct(operation, input, consent) {
    const { account, cluster, weather } = this;
    const provider = await this.cloud.connect(account, weather);
    const duringDestroy = this.form === 'hook';
    return operation(input, {
      provider,
      cluster,
      consent,
      duringDestroy,
      managed: account.managed,
      clock: weather.clock,
    });
  }

  #requestFor(command) {
    const { form, network, data, alias, disableProtection, trustContext, assumeDead } = command;
    const { target, cloud, account } = this;
    const common = {
      ...{ data, disableProtection, keep: account.kept, graceMs: form === 'hook' ? 8000 : 500 },
      timeoutMs: this.options.time ? 900_000 : 180_000,
      network: network ? target.network : undefined,
      named: cloud.namedFor?.(target, command) ?? {},
    };
    if (form === 'tag') return { ...common, operation: 'sweep', tags: [{ key: 'team', value: 'web' }] };
    // Nothing can save a cluster of unknown life from a user who says that it is dead.
    const mayAssume = account.clusters.every((it) => !shareName(it, target) || !it.wasAlive || it.isPlainlyAlive);
    return {
      ...{ ...common, operation: form === 'teardown' ? 'teardown' : 'sweep', cluster: target.name },
      aliases: alias ? namesOf(target).slice(1) : [],
      trustContext: trustContext && this.context === target,
      ...(form === 'dead' && assumeDead && mayAssume && { assumeDead }),
    };
  }
}

/** The names that a cluster's controllers were given. */
export const namesOf = ({ name, storageName = name }) => [...new Set([name, storageName])];

const shareName = (one, other) => namesOf(one).some((name) => namesOf(other).includes(name));
