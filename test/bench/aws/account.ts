import type { Item } from './resources.js';

/** What exists, and when the rest went. Indexed, so that the server's own time stays small beside a client's. */
export class Account {
  readonly #items: Map<string, Item>;
  readonly #byType = new Map<Item['type'], Item[]>();
  readonly #users = new Map<string, string[]>();
  /** By `performance.now()`. For an interface that lingers, this lies in the future. */
  readonly goneAt = new Map<string, number>();

  constructor(items: Item[]) {
    const add = (map, key, value) => map.get(key)?.push(value) ?? map.set(key, [value]);
    this.#items = new Map(items.map((item) => [item.id, item]));
    for (const item of items.toSorted((one, other) => (one.id < other.id ? -1 : 1))) {
      add(this.#byType, item.type, item);
      for (const used of item.uses ?? []) add(this.#users, used, item.id);
    }
  }

  exists = (id: string) => this.#items.has(id) && (!this.goneAt.has(id) || this.goneAt.get(id) > performance.now());

  get(id: string) {
    return this.exists(id) ? this.#items.get(id) : undefined;
  }

  /** In the order of their IDs. */
  list(type: Item['type']) {
    return (this.#byType.get(type) ?? []).filter(({ id }) => this.exists(id));
  }

  remove(id: string) {
    const item = this.get(id);
    if (!item) return 'absent';
    if (this.#users.get(id)?.some(this.exists)) return 'busy';
    this.goneAt.set(id, performance.now());
    for (const part of item.parts ?? []) this.goneAt.set(part.id, performance.now() + (item.lingerMs ?? 0));
    return 'done';
  }
}
