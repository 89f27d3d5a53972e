import type { Cluster, Context, Inventory, KubeObject, Mutation, ObjectName } from '@unmoor/core';
import type { Api } from './api/api.js';
import { CLAIM } from './api/kinds.js';
import { groupOf, targetOf, type Target } from './api/manifest.js';
import type { Backup } from './change/backup.js';
import { Bypass } from './change/bypass.js';
import { Editor, stripFinalizers } from './change/editor.js';
import { readClusterIds } from './inventory/cluster-ids.js';
import { ClusterView } from './inventory/view.js';
import { ClaimPods } from './teardown/claim-pods.js';
import { explain } from './teardown/explain.js';
import { freeze, isUnbound, readFrozenFor } from './teardown/freeze.js';
import { pause } from './teardown/pause.js';
import { preview } from './teardown/preview.js';
import { missingRights } from './teardown/rights.js';

/** A live cluster behind a real API server. */
export class KubernetesCluster implements Cluster {
  readonly api: Api;
  readonly editor: Editor;
  /** The flags that reach this cluster, for the commands that a report offers. */
  readonly flags: readonly string[] | undefined;
  readonly #bypass: Bypass;
  readonly #claimPods: ClaimPods;
  readonly #view: ClusterView;
  #ids: string[] | undefined;

  constructor(api: Api, backup: Backup, flags?: readonly string[], alsoDrain?: readonly string[]) {
    this.flags = flags;
    this.api = api;
    this.editor = new Editor(api, backup);
    this.#view = new ClusterView(api, alsoDrain);
    this.#bypass = new Bypass(this.editor);
    this.#claimPods = new ClaimPods(this.editor);
  }

  async inventory(context: Context, { forDrain = false, withIds = false } = {}): Promise<Inventory> {
    const [inventory, frozenFor] = await Promise.all([
      this.#view.inventory(context, forDrain),
      // Here the freeze is only one proof more of which cluster this is.
      readFrozenFor(this.api, context).catch(() => undefined),
    ]);
    if (inventory.listedKinds.length === 0) return inventory;
    if (withIds) this.#ids ??= await readClusterIds(this.api, context);
    return { ...inventory, frozenFor, ...(withIds && { clusterIds: this.#ids }) };
  }

  find(names: readonly ObjectName[], context: Context): Promise<KubeObject[]> {
    return this.#view.find(names, context);
  }

  async readFreeze(context: Context): Promise<string | undefined> {
    const subject = await readFrozenFor(this.api, context);
    return subject === undefined || (await isUnbound(this.api, context)) ? undefined : subject;
  }

  preview(objects: readonly KubeObject[], context: Context): Promise<Mutation[]> {
    return preview(this.api, this.#claimPods, objects.map(toTarget), context);
  }

  including(kinds: readonly string[]): Cluster {
    return new KubernetesCluster(this.api, this.editor.backup, this.flags, kinds);
  }

  missingRights(objects: readonly KubeObject[], context: Context): Promise<string[]> {
    return missingRights(this.api, objects.filter(({ drain }) => drain !== 'follow').map(toTarget), context);
  }

  checkReady(): Promise<void> {
    return this.editor.backup.checkWritable();
  }

  async freeze(context: Context, subject: string): Promise<void> {
    await this.#bypass.restoreEarlier(context);
    await this.#view.others.listEveryKind(context);
    await freeze(this.editor, subject, context);
  }

  pause(objects: readonly KubeObject[], context: Context): Promise<void> {
    return pause(this.editor, objects.map(toTarget), context);
  }

  drain(object: KubeObject, context: Context): Promise<void> {
    return this.#delete(object, context, { force: false });
  }

  release(object: KubeObject, finalizers: readonly string[], context: Context): Promise<void> {
    return this.#bypass.around(async () => {
      await this.#delete(object, context, { force: true });
      await this.editor.update(toTarget(object), stripFinalizers(finalizers), context);
    }, context);
  }

  explain(objects: readonly KubeObject[], context: Context): Promise<string[]> {
    return explain(this.api, objects.map(toTarget), context);
  }

  async #delete(object: KubeObject, context: Context, eviction: { force: boolean }): Promise<void> {
    const target = toTarget(object);
    const holders = target.kind === CLAIM.kind ? await this.#claimPods.holding(target, context) : [];
    const deleted = [...(object.deleting && !eviction.force ? [] : [target]), ...holders.map(targetOf)];
    for (const owner of deleted) await this.#view.checkDependents(owner, object, context);
    // The claim goes before its pods, so that those which replace them cannot be scheduled.
    if (!object.deleting) await this.editor.delete(target, context);
    // Pods name a claim without its UID: if it is gone, they are a namesake's.
    if (holders.length > 0 && (await this.api.reread(target, context)))
      await this.#claimPods.evict(target, holders, context, eviction);
  }
}

function toTarget({ apiVersion = 'v1', kind, namespace, name, uid }: KubeObject): Target {
  return { group: groupOf(apiVersion), kind, namespace, name, uid };
}
