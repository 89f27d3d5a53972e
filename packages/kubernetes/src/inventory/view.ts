import {
  CloudError,
  ExpiredError,
  objectId,
  STAMP,
  type Context,
  type Dependent,
  type Inventory,
  type KubeObject,
  type ObjectName,
} from '@unmoor/core';
import type { Api } from '../api/api.js';
import type { Manifest, Target } from '../api/manifest.js';
import { Memo } from '../api/memo.js';
import { bystandersIn } from './bystanders.js';
import { Finder } from './find.js';
import { readInventory, SOURCES } from './inventory.js';
import { NamedKinds } from './named-kinds.js';
import { OtherObjects, requireComplete, type Listing } from './other-objects.js';
import { Ownership } from './ownership.js';
import { listPodsNear, type Pod } from './holding-pods.js';

/** The objects that are deleted together share one look at the owner references. */
const SHARED_FOR_MS = 1000;

/** Reads a cluster's objects, each with what the garbage collector would delete along with it. */
export class ClusterView {
  readonly others: OtherObjects;
  readonly #api: Api;
  readonly #finder: Finder;
  readonly #named: NamedKinds;
  #sources = SOURCES;
  readonly #recent = new Memo<Ownership>(SHARED_FOR_MS);
  #latest: { readonly objects: readonly KubeObject[]; readonly manifests: readonly Manifest[] } = {
    objects: [],
    manifests: [],
  };
  #pods: readonly Pod[] = [];
  #ownership = new Ownership([], []);

  constructor(api: Api, alsoDrain: readonly string[] = []) {
    this.#api = api;
    this.#named = new NamedKinds(alsoDrain);
    this.#finder = new Finder(api);
    this.others = new OtherObjects(api);
  }

  async inventory(context: Context, forDrain: boolean): Promise<Inventory> {
    this.#sources = [...SOURCES, ...(await this.#named.sources(this.#api, context))];
    const { inventory, manifests } = await readInventory(this.#api, context, this.#sources);
    if (inventory.listedKinds.length === 0) return inventory;
    this.#latest = { objects: inventory.objects, manifests };
    const listings = await (forDrain ? this.others.list(manifests, context) : this.others.listOperators(context));
    if (forDrain) {
      this.#pods = await listPodsNear(this.#api, inventory.objects, manifests, context);
      this.#ownership = this.#ownershipWith(listings);
      this.#recent.clear();
    }
    return {
      ...inventory,
      objects: this.#withDependents(inventory.objects),
      ...bystandersIn(
        listings,
        this.#sources.flatMap(({ kinds }) => kinds),
        manifests,
      ),
    };
  }

  async find(names: readonly ObjectName[], context: Context): Promise<KubeObject[]> {
    return this.#withDependents(await this.#finder.find(names, context, this.#sources));
  }

  /**
   * Rejects if deleting the owner would now take something that is marked, must stay, or was not among the `judged`
   * dependents. The owner is that object or one of its pods.
   */
  async checkDependents(owner: Target, judged: KubeObject, context: Context): Promise<void> {
    const ownership = await this.#recent.get('', context, async () => {
      const listings = await this.others.list(this.#latest.manifests, context, { recent: true });
      requireComplete(listings);
      return this.#ownershipWith(listings);
    });
    const dependents = ownership.dependentsOf(owner.uid);
    const lost = dependents.find(({ keptBy, mustStay }) => keptBy ?? mustStay);
    if (lost) throw new CloudError('held', `${objectId(lost)} would go with ${objectId(owner)}, and ${whyNot(lost)}`);
    const known = new Set([judged, ...(judged.dependents ?? [])].map(({ uid }) => uid));
    const unjudged = dependents.find(({ uid }) => ownership.needsVerdict(uid) && !known.has(uid));
    if (unjudged) throw new ExpiredError(`${objectId(unjudged)} would now go with ${objectId(owner)}`);
  }

  #ownershipWith(listings: readonly Listing[]): Ownership {
    const { objects, manifests } = this.#latest;
    return new Ownership(objects, [...manifests, ...listings.flatMap((listing) => listing.manifests)], this.#pods);
  }

  #withDependents(objects: readonly KubeObject[]): KubeObject[] {
    return objects.map((listed) => {
      const object = this.#named.mark(listed);
      const dependents = object.drain ? this.#ownership.dependentsOf(object.uid) : [];
      return dependents.length > 0 ? { ...object, dependents } : object;
    });
  }
}

function whyNot({ keptBy, mustStay = '' }: Dependent): string {
  return keptBy === undefined ? `it ${mustStay}` : `${STAMP.keep} is set on ${keptBy}`;
}
