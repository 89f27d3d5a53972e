import { validate, type Cloud, type CloudTerraform, type Scope } from '@unmoor/core';
import { z } from 'zod';
import { parseDocument, requireShownFormat } from '../state/document.js';
import { attributesSchema } from '../state/formats.js';
import { fromShownPlan } from '../state/managed-ids.js';

/** A cluster or a network that a plan removes for good. */
export interface Removal {
  readonly what: 'cluster' | 'network';
  /** A cluster's name, or a network's ID. */
  readonly name: string;
  /** As far as the plan tells. */
  readonly scope: Partial<Scope>;
  readonly covers?: CloudTerraform['covers'];
}

/** What matters here of a Terraform plan. It holds none of the plan's secrets. */
export interface DestroyPlan {
  /** Terraform failed while making it. */
  readonly errored: boolean;
  readonly removals: readonly Removal[];
  readonly managedIds: readonly string[];
}

const changeSchema = z.object({
  mode: z.string(),
  type: z.string(),
  deposed: z.string().optional(),
  change: z.object({ actions: z.array(z.string()), before: attributesSchema.nullish() }),
});
const planSchema = z.object({
  errored: z.boolean().default(false),
  resource_changes: z.array(changeSchema).default([]),
});

/** Reads `terraform show -json PLAN`. */
export function parseDestroyPlan(text: string, source: string, clouds: readonly Cloud[]): DestroyPlan {
  const document = parseDocument(text, source);
  requireShownFormat(document, source);
  const { errored, resource_changes: changes } = validate(planSchema, document, source);
  const removals = changes.flatMap((change) => clouds.flatMap((cloud) => removalOf(change, cloud)));
  return { errored, removals, managedIds: fromShownPlan(document, source, clouds) };
}

function removalOf({ mode, type, deposed, change }: z.output<typeof changeSchema>, cloud: Cloud): Removal[] {
  const { name: provider, terraform } = cloud;
  const isCluster = terraform?.clusterTypes.includes(type);
  if (!isCluster && !terraform?.networkTypes.includes(type)) return [];
  // After a replacement, and beside a deposed object, a cluster of the same name lives on.
  if (mode !== 'managed' || deposed !== undefined || change.actions.join() !== 'delete') return [];
  const attributes = change.before ?? {};
  const name = textOf(isCluster ? attributes.name : attributes.id);
  const { region, account } = terraform?.scopeOf?.(attributes) ?? {};
  const scope = { provider, region: textOf(region), account: textOf(account) };
  return name === undefined
    ? []
    : [{ what: isCluster ? 'cluster' : 'network', name, scope, covers: terraform?.covers }];
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);

/** Why this plan does not justify draining the cluster, if it does not. */
export function objectionTo({ errored, removals }: DestroyPlan, cluster: string, scope: Scope): string | undefined {
  if (errored) return 'Terraform failed while making this plan; make it again';
  // A network's ID is unique, but every account may have a cluster of this name.
  if (removals.some(({ what, name }) => what === 'network' && name === scope.network)) return undefined;
  const namesakes = removals.filter(({ what, name }) => what === 'cluster' && name === cluster);
  const isHere = ({ scope: { provider, account = scope.account, region = scope.region }, covers }: Removal): boolean =>
    provider === scope.provider &&
    account === scope.account &&
    (covers?.(scope.region, region) ?? region === scope.region);
  if (namesakes.some(isHere)) return undefined;
  if (namesakes.length > 0) {
    return (
      `the plan destroys a cluster called ${cluster}, but not the one in account ${scope.account}, region ` +
      `${scope.region}; give unmoor the login and the region that Terraform uses`
    );
  }
  return scope.network === undefined
    ? `the plan does not destroy a cluster called ${cluster}; if it destroys the cluster's network, pass --network ID`
    : `the plan destroys neither cluster ${cluster} nor network ${scope.network}; check the command and both names`;
}
