import { CloudError, groupBy, objectId, unique, type Context, type KubeObject, type ObjectName } from '@unmoor/core';
import type { Api, Place } from '../api/api.js';
import { hasStatus } from '../api/errors.js';
import { INGRESS, NAMESPACE, NODE } from '../api/kinds.js';
import type { ApiKind, Manifest } from '../api/manifest.js';
import { SOURCES, takeInventory } from './inventory.js';
import type { Source } from './source.js';

const INGRESS_GROUP = 'IngressGroup';

/** Reads objects by name. It rejects unless it is certain that one which it leaves out does not exist. */
export class Finder {
  readonly #api: Api;
  /** Each kind and namespace in which `get` was denied. */
  readonly #listOnly = new Set<string>();

  constructor(api: Api) {
    this.#api = api;
  }

  /** An `IngressGroup` stands for its members. */
  async find(names: readonly ObjectName[], context: Context, sources = SOURCES): Promise<KubeObject[]> {
    const distinct = new Map(names.map((name) => [objectId(name), name]));
    const byKind = groupBy(distinct.values(), ({ kind }) => kind);
    const found = await Promise.all(
      [...byKind].map(([kind, ofKind]) => this.#findOfKind(kind, ofKind, sources, context)),
    );
    return [...new Map(found.flat().map((object) => [object.uid, object])).values()];
  }

  async #findOfKind(
    kind: string,
    names: readonly ObjectName[],
    sources: readonly Source[],
    context: Context,
  ): Promise<KubeObject[]> {
    const isGroup = kind === INGRESS_GROUP;
    const source = sources.find(({ kinds }) => kinds[0]?.kind === (isGroup ? INGRESS.kind : kind));
    if (!source) throw new CloudError('fatal', `cannot tell whether there are ${kind} objects: the kind is not known`);
    const listed = new Map<ApiKind, Manifest[]>();
    const fill = (kinds: readonly ApiKind[], read: (each: ApiKind) => Promise<Manifest[]>): Promise<unknown> =>
      Promise.all(kinds.map(async (each) => listed.set(each, await read(each))));

    await fill(source.kinds, async (each) =>
      isGroup
        ? this.#api.list(each, context)
        : (await Promise.all(names.map((name) => this.#read({ ...name, ...each }, context)))).flat(),
    );
    const manifests = [...listed.values()].flat();
    if (manifests.length === 0) return [];

    const namespaces = unique(manifests.flatMap(({ metadata }) => metadata.namespace ?? []));
    await Promise.all([
      fill(source.needs ?? [], (each) => this.#api.list(each, context, { metadataOnly: each === NAMESPACE })),
      fill(namespaces.length > 0 ? [NAMESPACE] : [], () => this.#namespaces(namespaces, context)),
    ]);
    return takeInventory(listed, this.#api.clouds, sources).objects.filter((object) =>
      isGroup ? names.some(({ name }) => name === object.group) : object.kind === kind,
    );
  }

  /** The object, if it exists. */
  async #read(place: Place, context: Context): Promise<Manifest[]> {
    const key = `${place.group}/${place.kind}/${place.namespace}`;
    // The roles in examples/rbac may only list nodes.
    if (place.kind !== NODE.kind && !this.#listOnly.has(key)) {
      try {
        const manifest = await this.#api.get(place, context);
        return manifest ? [manifest] : [];
      } catch (error) {
        if (!hasStatus(error, 403)) throw error;
        this.#listOnly.add(key);
      }
    }
    return this.#listByName(place, context);
  }

  /** The roles in examples/rbac may list namespaces, and not get them. */
  async #namespaces(names: readonly string[], context: Context): Promise<Manifest[]> {
    const found = await Promise.all(
      names.map(async (name) => {
        const place = { ...NAMESPACE, namespace: '', name };
        const [listed] = await this.#listByName(place, context);
        const namespace = listed ?? (await this.#api.get(place, context));
        return namespace ?? [];
      }),
    );
    return found.flat();
  }

  async #listByName(place: Place, context: Context): Promise<Manifest[]> {
    const { namespace, name } = place;
    const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    const listed = await this.#api.list(place, context, { namespace, fieldSelector });
    // A proxy may ignore the selector.
    return listed.filter(({ metadata }) => metadata.name === name);
  }
}
