// A project in memory behind the real provider. It refuses to delete what is in use, and protects nothing else.
import { GcpError } from '../../../packages/gcp/src/api/errors.js';
import { createProvider } from '../../../packages/gcp/src/provider.js';

const collectionOf = (path) => path.split('/').at(-2);

export class Project {
  records = new Map();
  clusters = [];
  /** The collection that may not be listed. */
  denied;
  /** The run is cut off after so many deletions. */
  deletionsLeft = Infinity;

  add(records) {
    for (const record of records.flat()) this.records.set(record.path, record);
  }

  provider() {
    const api = { send: async (request, schema) => schema.parse(this.#serve(request)) };
    const project = { id: 'unmoor-lab', number: '1' };
    return createProvider({ api, project, host: undefined, region: 'global', lacksFilestore: true });
  }

  #usersOf(path) {
    return [...this.records.values()].filter((it) => it.path !== path && JSON.stringify(it).includes(`"${path}"`));
  }

  #shown({ path, ...fields }) {
    const users = /\/(addresses|disks)\//.test(path) ? this.#usersOf(path).map((it) => it.path) : [];
    const addressless = Object.entries(fields).filter(([key]) => key !== 'IPAddress');
    return { ...Object.fromEntries(addressless), selfLink: path, users };
  }

  #serve({ method = 'GET', path }) {
    const [, , scope, collection, name] = path.split('/');
    if (path.endsWith(`/${this.denied}`)) throw new GcpError('denied', 403);
    if (scope === 'locations') return { clusters: this.clusters };
    if (name === undefined) {
      const all = [...this.records.values()].filter((it) => collectionOf(it.path) === collection);
      const items = all
        .filter((it) => scope === 'aggregated' || it.path.includes('/global/'))
        .map((it) => this.#shown(it));
      return { kind: 'list', items: scope === 'aggregated' ? { all: { [collection]: items } } : items };
    }
    const record = this.records.get(path);
    if (!record) throw new GcpError('not found', 404);
    if (method === 'GET') return this.#shown(record);
    const [user] = this.#usersOf(path);
    if (user) throw new GcpError(`used by '${user.path}'`, 400, ['resourceInUseByAnotherResource']);
    if (this.deletionsLeft-- <= 0) throw new GcpError('cut off', 403);
    this.records.delete(path);
    return { name: 'operation', status: 'DONE' };
  }
}
