import { CloudError, count, listSome, messageOf, type Context } from '@unmoor/core';
import type { Api } from '../api/api.js';
import { qualifiedName, type ServedKind } from '../api/discovery.js';
import { blamesConversion, hasStatus } from '../api/errors.js';
import { groupOf, type Manifest } from '../api/manifest.js';
import { Memo } from '../api/memo.js';
import { isOperatorGroup, mayStandForMore, operatorOf } from './custom-kinds.js';
import { INVENTORY_KINDS } from './inventory.js';

/** The metadata of one kind's objects. With an `error`, there are none. */
export interface Listing {
  readonly served: ServedKind;
  readonly manifests: readonly Manifest[];
  readonly error?: unknown;
}

/** Crossplane can have a thousand kinds: too many to list on every poll. */
const LIFETIME_MS = 20 * 60_000;
const RECENT_MS = 5000;
/** Where the listings are slow, reading them again takes at most a tenth of the time. */
const SLOWNESS_FACTOR = 10;

/** Lists the kinds outside the inventory, whose objects the garbage collector may delete along with a drained one. */
export class OtherObjects {
  readonly #api: Api;
  readonly #listings = new Memo<Listing>(LIFETIME_MS);
  readonly #denied = new Map<string, Listing>();
  readonly #reported = new Set<string>();
  #everyKind = false;
  #slowestMs = 0;

  constructor(api: Api) {
    this.#api = api;
  }

  /**
   * From now on lists every kind that the credentials may list. Before, it lists the custom kinds and whatever owns
   * their objects or the inventory's, which spares a plan some fifty calls that a narrow role would be denied.
   */
  async listEveryKind(context: Context): Promise<void> {
    this.#listings.clear();
    this.#everyKind = await this.#api
      .allows('list', { group: '*', plural: '*' }, undefined, context)
      .catch(() => false);
  }

  /** Only the kinds that are known to stand for cloud resources. */
  async listOperators(context: Context): Promise<Listing[]> {
    const { kinds } = await this.#api.discovery.catalogue(context, isOperatorGroup);
    const wanted = kinds.filter((served) => operatorOf(served) !== undefined);
    const listings = await Promise.all(wanted.map((served) => this.#listOne(served, LIFETIME_MS, context)));
    this.#report(listings, context);
    return listings;
  }

  /** `known` are the inventory's manifests. With `recent`, no listing is more than a few seconds old. */
  async list(known: readonly Manifest[], context: Context, { recent = false } = {}): Promise<Listing[]> {
    const maxAgeMs = recent ? Math.max(RECENT_MS, this.#slowestMs * SLOWNESS_FACTOR) : LIFETIME_MS;
    const { kinds } = await this.#api.discovery.catalogue(context);
    const unlisted = new Set(kinds.filter(isCollectable));
    const listings: Listing[] = [];
    let latest = known;
    do {
      const owners = ownerKinds(latest);
      const wanted = [...unlisted].filter(
        ({ group, kind }) => this.#everyKind || mayStandForMore(group) || owners.has(`${group}/${kind}`),
      );
      for (const served of wanted) unlisted.delete(served);
      const found = await Promise.all(wanted.map((served) => this.#listOne(served, maxAgeMs, context)));
      listings.push(...found);
      latest = found.flatMap(({ manifests }) => manifests);
    } while (latest.length > 0);
    this.#report(listings, context);
    return listings;
  }

  async #listOne(served: ServedKind, maxAgeMs: number, context: Context): Promise<Listing> {
    const name = qualifiedName(served);
    const read = async (): Promise<Listing> => {
      const startedAt = context.clock.now();
      try {
        return { served, manifests: await this.#api.list(served, context, { metadataOnly: true }) };
      } catch (error) {
        context.signal.throwIfAborted();
        const listing = { served, manifests: [], error };
        if (hasStatus(error, 403)) this.#denied.set(name, listing);
        return listing;
      } finally {
        this.#slowestMs = Math.max(this.#slowestMs, context.clock.now() - startedAt);
      }
    };
    return this.#denied.get(name) ?? this.#listings.get(name, context, read, maxAgeMs);
  }

  #report(listings: readonly Listing[], context: Context): void {
    const failed = listings.filter(({ served, error }) => error && !this.#reported.has(qualifiedName(served)));
    const names = failed.map(({ served }) => qualifiedName(served));
    for (const name of names) this.#reported.add(name);
    if (!failed[0]) return;
    const ofOperator = failed.find(({ served }) => operatorOf(served) !== undefined);
    const unseen = `${count(names.length, 'kind')} could not be listed (${listSome(names)}), so their owner references were not followed`;
    context.emit(
      ofOperator
        ? {
            type: 'warning',
            message: `there may be objects of ACK, Crossplane or Config Connector that are not reported: ${messageOf(ofOperator.error)}; ${unseen}`,
          }
        : { type: 'note', message: `${unseen}: ${messageOf(failed[0].error)}` },
    );
  }
}

/**
 * Rejects if a listing failed for a passing reason. A denial is only noted, and the garbage collector cannot read a
 * kind whose own server or conversion webhook is down either.
 */
export function requireComplete(listings: readonly Listing[]): void {
  const failed = listings.find(
    ({ error }) => error && !hasStatus(error, 403, 404, 405, 503) && !blamesConversion(messageOf(error)),
  );
  if (failed) throw new CloudError('fatal', `cannot tell what would be deleted with it: ${messageOf(failed.error)}`);
}

function isCollectable({ group, kind, plural, verbs }: ServedKind): boolean {
  const inInventory = INVENTORY_KINDS.some((other) => other.group === group && other.kind === kind);
  return !inInventory && plural !== 'events' && verbs.includes('list') && verbs.includes('delete');
}

function ownerKinds(manifests: readonly Manifest[]): Set<string> {
  const owners = manifests.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
  return new Set(owners.map(({ apiVersion, kind }) => `${groupOf(apiVersion)}/${kind}`));
}
