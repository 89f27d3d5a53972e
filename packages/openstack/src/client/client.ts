import { createContext, inPieces, unique, type Controls } from '@unmoor/core';
import pMap from 'p-map';
import { chooseCloud } from '../config/choose-cloud.js';
import type { Settings } from '../config/settings.js';
import { tlsFrom } from '../config/tls.js';
import { Catalog, chooseRegion, regionsIn } from './catalog.js';
import type { Collection, Query } from './collection.js';
import { hasStatus, OpenStackError } from './errors.js';
import { readPages, valueAt } from './paging.js';
import { SERVICES, type Service } from './services.js';
import { Session, type Identity } from './session.js';
import { Transport, type CallContext, type HttpRequest, type Reply } from './transport.js';

/** Which cloud to log in to. By default, the one that the `openstack` command would use. */
export interface ClientOptions {
  /** The cloud in `clouds.yaml`. Default: `$OS_CLOUD`, then the `OS_*` variables, then the file's only cloud. */
  readonly cloud?: string | undefined;
  /** Default: the configured one, then the catalog's only one. */
  readonly region?: string | undefined;
  /** What an entry of `clouds.yaml` would hold, in place of the files and the `OS_*` variables. */
  readonly settings?: Readonly<Record<string, unknown>> | undefined;
  /** Default: `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** How many items to ask for at a time. Default: as many as the service gives. */
  readonly pageSize?: number | undefined;
}

export interface ApiRequest extends HttpRequest {
  /** Segments below the root of the service's API. The client encodes each. */
  readonly path: readonly string[];
  readonly query?: Query;
}

/** How many calls one piece of work has under way at a time. */
export const CONCURRENCY = 8;

/** This many IDs as filters stay well within the 8 KiB that servers allow a request line. */
const FILTERS_PER_CALL = 80;
/** Up to this many items cost less to read one by one than a listing does. */
export const FEW = 2;
const DEFAULT_TIMEOUT_SECONDS = 60;

/** One project in one region of an OpenStack cloud. Calls reject with an {@link OpenStackError}. */
export class OpenStackClient {
  readonly #session: Session;
  readonly #transport: Transport;
  readonly #settings: Settings;
  readonly #options: Pick<ClientOptions, 'region' | 'pageSize'>;
  #catalog: Catalog | undefined;

  private constructor(session: Session, transport: Transport, settings: Settings, { region, pageSize }: ClientOptions) {
    this.#transport = transport;
    this.#session = session;
    this.#settings = settings;
    this.#options = { region, pageSize };
  }

  /** Reads the configuration and logs in. Rejects with a `UsageError` that names the file and key at fault. */
  static async connect(options: ClientOptions = {}, context = callContext()): Promise<OpenStackClient> {
    const { env = process.env } = options;
    const settings = await chooseCloud(options, env);
    const seconds = Number(settings.text('api_timeout') ?? DEFAULT_TIMEOUT_SECONDS);
    if (!(seconds > 0 && seconds <= 86_400)) throw settings.error('api_timeout', 'must be from 1 to 86400 seconds');
    const transport = new Transport({ tls: await tlsFrom(settings, env), env, timeoutMs: seconds * 1000 });
    return new OpenStackClient(await Session.open(settings, transport, context), transport, settings, options);
  }

  get identity(): Identity {
    return this.#session.identity;
  }

  /** How far the cloud's clock is ahead of this machine's, by its latest answer. */
  get clockOffsetMs(): number | undefined {
    return this.#transport.clockOffsetMs;
  }

  get regions(): string[] {
    return regionsIn(this.identity);
  }

  /** Throws a `UsageError` if the cloud lacks the chosen region, or has several and none was chosen. */
  get region(): string {
    const { region } = this.#options;
    const place = region === undefined ? this.#settings.place('region_name') : '--region';
    return chooseRegion(this.identity, region ?? this.#settings.text('region_name'), place);
  }

  /** A client for another region that shares this one's login. */
  inRegion(region: string): OpenStackClient {
    return new OpenStackClient(this.#session, this.#transport, this.#settings, { ...this.#options, region });
  }

  /** Why the service cannot be used in this region, or undefined if it can. */
  absence(service: Service): string | undefined {
    return service === 'identity' ? undefined : this.#endpoints().absence(service);
  }

  /** Any call. The token goes only to the service's endpoint: a path cannot lead out of it, nor can a redirect. */
  async request(service: Service, { path, query = {}, ...rest }: ApiRequest, context = callContext()): Promise<Reply> {
    const { label, headers } = SERVICES[service];
    const root = service === 'identity' ? this.#session.identityUrl : this.#endpoints().root(service);
    const url = new URL([root, ...path.map(encodeSegment)].join('/'));
    for (const [key, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(key, String(value));
    }
    return this.#session.send(label, url, { ...rest, headers: { ...headers, ...rest.headers } }, context);
  }

  /** The project's own items, from every page. */
  async list<Item>(collection: Collection<Item>, query: Query = {}, context = callContext()): Promise<Item[]> {
    const filter = collection.needsProjectFilter ? { project_id: this.identity.project.id } : {};
    const items = await this.listVisible(collection, { ...query, ...filter }, context);
    return items.filter((item) => this.owns(collection, item));
  }

  /** Every item that the token may see, other projects' too. A long list of values for one filter is split up. */
  async listVisible<Item>(collection: Collection<Item>, query: Query = {}, context = callContext()): Promise<Item[]> {
    const { service, headers, detail } = collection;
    const path = detail ? [...collection.path, 'detail'] : collection.path;
    const limit = this.#options.pageSize === undefined ? {} : { limit: this.#options.pageSize };
    const read = (part: Query): Promise<Item[]> =>
      readPages(collection, (position) =>
        this.request(
          service,
          { path, headers, query: { ...collection.query, ...limit, ...part, ...position } },
          context,
        ),
      );
    const items = (await pMap(split(query), read, { concurrency: CONCURRENCY })).flat();
    return [...new Map(items.map((item) => [collection.idOf(item), item])).values()];
  }

  /** One item, whichever project's it is. Undefined if there is none. */
  async get<Item>(collection: Collection<Item>, id: string, context = callContext()): Promise<Item | undefined> {
    const { service, path, headers, itemKey, item } = collection;
    if (itemKey === undefined) return (await this.some(collection, [id], context))[0];
    try {
      return valueAt(itemKey, item, await this.request(service, { path: [...path, id], headers }, context));
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** Those of the project's items that have these IDs, in as few calls as the service allows. */
  async some<Item>(collection: Collection<Item>, ids: readonly string[], context = callContext()): Promise<Item[]> {
    const wanted = new Set(ids);
    if (wanted.size === 0) return [];
    const { filtersById, itemKey } = collection;
    const items =
      !filtersById && itemKey !== undefined && wanted.size <= FEW
        ? await pMap(wanted, (id) => this.get(collection, id, context))
        : await this.list(collection, filtersById ? { id: ids } : {}, context);
    return items.filter(
      (item): item is Item => item !== undefined && wanted.has(collection.idOf(item)) && this.owns(collection, item),
    );
  }

  /** Resolves to false if it was gone already. */
  async delete<Item>(
    collection: Collection<Item>,
    id: string,
    query: Query = {},
    context = callContext(),
  ): Promise<boolean> {
    const { service, path, headers } = collection;
    try {
      await this.request(service, { method: 'DELETE', path: [...path, id], query, headers }, context);
      return true;
    } catch (error) {
      if (hasStatus(error, 404)) return false;
      throw error;
    }
  }

  /** Services ignore filters that they do not know, so each item is checked. */
  owns<Item>(collection: Collection<Item>, item: Item): boolean {
    const { id } = this.identity.project;
    return (collection.projectOf?.(item) ?? id) === id;
  }

  #endpoints(): Catalog {
    return (this.#catalog ??= new Catalog(this.identity, this.#settings, this.region));
  }
}

/** For calls outside a run: gives them a signal, a clock, and a listener for `debug` events. */
export function callContext(controls?: Controls): CallContext {
  return createContext(controls);
}

/** URLs resolve dots even when they are encoded, and the call would then hit the parent. */
function encodeSegment(segment: string): string {
  if (/^\.{0,2}$/.test(segment)) throw new OpenStackError('fatal', `the name "${segment}" cannot be put in a URL`);
  return encodeURIComponent(segment);
}

/** An empty list of values matches nothing, so it gives no query at all. */
function split(query: Query): Query[] {
  const list = Object.entries(query).find((entry): entry is [string, string[]] => Array.isArray(entry[1]));
  if (!list) return [query];
  const [key, values] = [list[0], unique(list[1])];
  return inPieces(values, FILTERS_PER_CALL).map((piece) => ({ ...query, [key]: piece }));
}
