// What `--also-drain` adds to the inventory: custom kinds, and the claims of other storage drivers.
import { flagWith, groupBy, UsageError, type Context, type KubeObject } from '@unmoor/core';
import type { Api } from '../api/api.js';
import type { ServedKind } from '../api/discovery.js';
import { CLAIM } from '../api/kinds.js';
import { cloudIdsOf } from '../cloud-objects.js';
import { isBuiltInGroup } from './custom-kinds.js';
import { INVENTORY_KINDS } from './inventory.js';
import { handles, type Source } from './source.js';

interface Name {
  readonly given: string;
  /** In lower case. It may be the plural. */
  readonly kind: string;
  readonly group: string;
}

const spellsKind = ({ kind: spelling }: Name, kind: string): boolean =>
  ['', 's', 'es'].some((ending) => spelling === kind.toLowerCase() + ending);

const namesDriver = (name: Name): boolean => spellsKind(name, CLAIM.kind) || name.kind === 'pvc';

function parse(given: string): Name {
  const [, kind = '', group = ''] = /^([^.\s/]+)\.(\S+)$/.exec(given.toLowerCase()) ?? [];
  const name = { given, kind, group };
  const refuse = (why: string): never => {
    throw new UsageError(`${flagWith('also-drain', given)}: ${why}`);
  };
  if (kind === '') refuse('write KIND.GROUP, such as Database.example.com, or PersistentVolumeClaim.DRIVER');
  if (namesDriver(name)) return name;
  if (isBuiltInGroup(group)) refuse('it takes only custom resources');
  // Objects go by their kind and name alone, so a second kind of one name could pass for the first.
  const taken = INVENTORY_KINDS.find((other) => spellsKind(name, other.kind));
  return taken ? refuse(`unmoor has rules of its own for a kind called ${taken.kind}; delete these yourself`) : name;
}

export class NamedKinds {
  readonly #custom: readonly Name[];
  readonly #drivers: readonly string[];
  #hasWarned = false;

  constructor(given: readonly string[]) {
    const names = given.map(parse);
    this.#custom = names.filter((name) => !namesDriver(name));
    this.#drivers = names.filter(namesDriver).map(({ group }) => group);
  }

  /** One source for each of the kinds that the cluster serves. Rejects where a broken group leaves that open. */
  async sources(api: Api, context: Context): Promise<Source[]> {
    const served = await Promise.all(this.#custom.map((name) => findServed(name, api, context)));
    const absent = this.#hasWarned ? [] : this.#custom.filter((_, index) => !served[index]);
    this.#hasWarned = true;
    for (const { given } of absent) {
      context.emit({ type: 'note', code: 'no-match', message: `the cluster has no kind ${given}` });
    }
    const kinds = new Map(served.flatMap((it) => (it ? [[`${it.kind}.${it.group}`, it] as const] : [])));
    return [...groupBy(kinds.values(), ({ kind }) => kind).values()].map((alike) => ({
      kinds: alike,
      describe: (manifest) => ({
        drain: 'delete',
        leftToController: true,
        standsFor: handles(...cloudIdsOf(manifest)),
      }),
    }));
  }

  /** Marks the claims and volumes of the named drivers. */
  mark(object: KubeObject): KubeObject {
    const isNamed = object.kind.startsWith('PersistentVolume') && this.#drivers.includes(object.storage?.driver ?? '');
    return isNamed ? { ...object, leftToController: true } : object;
  }
}

async function findServed(name: Name, { discovery }: Api, context: Context): Promise<ServedKind | undefined> {
  const { kinds } = await discovery.catalogue(context, (group) => group === name.group);
  const found = kinds.find(({ kind, plural }) => name.kind === plural || name.kind === kind.toLowerCase());
  return found ?? discovery.find(name, context);
}
