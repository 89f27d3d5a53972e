// A destroy runs the hook with the settings of the last apply, whatever the configuration says now.
import type { AppliedHook, Settings } from '../state/hooks.js';

const DATA = ['keep', 'delete', 'force'];
/** Each entry of these spares something. Each entry of any other list takes more. */
const SPARING_LISTS = ['keep', 'skip', 'other-state'];
const LIMITS = ['min-age', 'max-deletions'];
/** What a module applied before it had these variables does. */
const EARLIER: Settings = { stages: ['drain', 'sweep'] };
/** The switches that take more. The others only say how the cluster is reached. */
const PERMISSIONS = ['trust-context', 'assume-dead', 'disable-protection'];

const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

function takesMore(flag: string, applied: unknown, configured: unknown): boolean {
  if (flag === 'data') return DATA.indexOf(String(applied)) > DATA.indexOf(String(configured));
  if (LIMITS.includes(flag)) return configured !== null && configured !== applied;
  if (SPARING_LISTS.includes(flag)) return listOf(configured).some((each) => !listOf(applied).includes(each));
  if (flag === 'strict') return configured === true && applied !== true;
  if (Array.isArray(applied)) return applied.some((each) => !listOf(configured).includes(each));
  return applied === true && configured !== true && PERMISSIONS.includes(flag);
}

/** The flags by which an applied stage of this cluster would take more than its configuration allows. */
export function unappliedLimits(
  hooks: readonly AppliedHook[],
  configured: Readonly<Record<string, Settings>>,
): string[] {
  const found = Object.entries(configured).flatMap(([stage, now]) => {
    const applied = hooks.filter(
      ({ stage: other, flags }) => other === stage && flags.cluster === now.cluster && flags.network === now.network,
    );
    const wider = applied.map(({ flags }) =>
      Object.keys(now).filter((flag) => takesMore(flag, flags[flag] ?? EARLIER[flag], now[flag])),
    );
    // Two modules of one stack can serve one cluster, and nothing says which of them is asking.
    return wider.some((flags) => flags.length === 0) ? [] : wider.flat();
  });
  return [...new Set(found)];
}

/** How to keep a module whose address has changed, if the state shows which it is. */
export function movedBlockFor(cluster: string, hooks: readonly AppliedHook[]): string | undefined {
  const from = hooks.find(({ module, flags }) => flags.cluster === cluster && !module.endsWith(']'))?.module;
  if (!from) return undefined;
  const block = `moved {\n  from = ${from}\n  to   = ${from}[${JSON.stringify(cluster)}]\n}`;
  // By now Terraform has made the hook at its new address too, and would refuse to move the old one there.
  const cure = 'If the module only got for_each, count or a new name, apply once with UNMOOR_SKIP=1.';
  return `${cure} In stacks that have not run this change yet, add:\n${block}`;
}
