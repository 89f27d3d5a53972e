// The saved plan that the Terraform above the hook is applying.
import { validate, type Cloud, type Context } from '@unmoor/core';
import { z } from 'zod';
import { capture, withInputs } from '../command/capture.js';
import { withoutArguments, type Variables } from '../command/parse.js';
import { parseDocument, requireShownFormat } from '../state/document.js';
import { attributesSchema } from '../state/formats.js';
import { hookFlagsOf } from '../state/hooks.js';
import { fromShownPlan } from '../state/managed-ids.js';
import type { TerraformRun } from './terraform-run.js';

const resourceSchema = z.object({
  address: z.string(),
  mode: z.string(),
  type: z.string(),
  name: z.string(),
  values: attributesSchema.default({}),
});
const moduleSchema = z.object({
  resources: z.array(resourceSchema).default([]),
  get child_modules() {
    return z.array(moduleSchema).optional();
  },
});
const changeSchema = z.object({
  address: z.string(),
  mode: z.string(),
  deposed: z.string().optional(),
  /** Says why an ordinary plan removes it. A destroy plan needs no reason. */
  action_reason: z.string().optional(),
  change: z.object({ actions: z.array(z.string()) }),
});
const planSchema = z.object({
  /** False under -target. OpenTofu does not write it. */
  complete: z.boolean().default(true),
  resource_changes: z.array(changeSchema).default([]),
  prior_state: z.object({ values: z.object({ root_module: moduleSchema }).optional() }).optional(),
});

type Managed = z.output<typeof resourceSchema>;

export interface AppliedPlan {
  /** Why it may not be the cluster's destroy, if it may not. */
  readonly doubt: string | undefined;
  readonly managedIds: readonly string[];
}

export async function readAppliedPlan(
  { process, flags, operands }: TerraformRun,
  variables: Variables,
  cluster: string | undefined,
  clouds: readonly Cloud[],
  { signal }: Context,
): Promise<AppliedPlan> {
  const source = `the saved plan ${operands.join(' ')}`;
  const show = withInputs([process.executable, 'show', '-json'], flags, operands);
  const shown = await capture({ ...show, env: withoutArguments(variables), cwd: process.directory }, source, signal);
  return parseAppliedPlan(shown, source, cluster, clouds);
}

export function parseAppliedPlan(
  text: string,
  source: string,
  cluster: string | undefined,
  clouds: readonly Cloud[],
): AppliedPlan {
  const document = parseDocument(text, source);
  requireShownFormat(document, source);
  const doubt = doubtAbout(validate(planSchema, document, source), cluster, clouds);
  return { doubt: doubt && `the saved plan ${doubt}`, managedIds: fromShownPlan(document, source, clouds) };
}

function doubtAbout(
  plan: z.output<typeof planSchema>,
  cluster: string | undefined,
  clouds: readonly Cloud[],
): string | undefined {
  const changes = plan.resource_changes.filter(({ mode }) => mode === 'managed');
  const building = changes.find(({ change }) => change.actions.some((it) => it === 'create' || it === 'update'));
  if (building) return `creates or changes ${building.address}, so it is no destroy`;

  const root = plan.prior_state?.values?.root_module;
  const resources = root ? managedIn(root) : [];
  const changeOf = new Map(changes.filter(({ deposed }) => !deposed).map((change) => [change.address, change]));
  const hooks = resources.filter(
    (it) => cluster !== undefined && hookFlagsOf(it, it.values.input)?.cluster === cluster,
  );
  const staysConfigured = ({ address }: Managed): boolean => changeOf.get(address)?.action_reason === undefined;
  if (!(hooks.length > 0 ? hooks : resources).every(staysConfigured)) {
    return 'takes the hook out of the configuration, so it is no destroy';
  }

  const types = clouds.flatMap(({ terraform }) => terraform?.clusterTypes ?? []);
  const clusters = resources.filter(({ type, values }) => types.includes(type) && values.name === cluster);
  const actionOn = ({ address }: Managed): string | undefined => changeOf.get(address)?.change.actions.join();
  // Where the state does not have the cluster as such, only a destroy of everything is sure to take it.
  const left =
    clusters.length > 0
      ? clusters.find((it) => actionOn(it) !== 'delete')
      : resources.find((it) => actionOn(it) !== 'delete');
  if (left) return `leaves ${left.address}, so the cluster may be staying`;
  if (clusters.length === 0 && !plan.complete) return 'was made with -target, so the cluster may be staying';
  return resources.length === 0 ? 'destroys nothing' : undefined;
}

function managedIn({ resources, child_modules: children = [] }: z.output<typeof moduleSchema>): Managed[] {
  return [...resources.filter(({ mode }) => mode === 'managed'), ...children.flatMap(managedIn)];
}
