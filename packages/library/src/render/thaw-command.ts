import { flagWith, type Report } from '@unmoor/core';
import { CLOUDS } from '../option-table.js';
import type { Suggestion } from './holders.js';
import { printable } from './printable.js';

export const isFrozen = ({ notes }: Report): boolean => notes.some(({ code }) => code === 'frozen');

/** How to thaw a cluster that the run leaves frozen. The command names the cloud, so that it reaches the stamps too. */
export function thawSuggestionsOf(report: Report, kubeconfig?: string): Suggestion[] {
  if (!isFrozen(report)) return [];
  const { scope, login } = report;
  const cloud = { provider: scope?.provider, ...login, region: scope?.region, account: scope?.account };
  const words = ['unmoor', 'thaw', ...flagsFor(cloud), ...clusterFlags(report), ...flagsFor({ kubeconfig }), '--yes'];
  return [{ purpose: 'To keep the cluster after all, lift the freeze', command: printable(words.join(' ')) }];
}

function flagsFor(values: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value ? flagWith(flag, value) : []));
}

/** A report calls the context of a managed cluster `FLAG:NAME`, after the flag that reached it. */
function clusterFlags({ context, request }: Report): string[] {
  // A stage of the hook that had nothing to do has no request.
  const cluster = request ? request.cluster : context?.replace(/^\w+:/, '');
  const managed = CLOUDS.flatMap(({ managedClusters }) => managedClusters?.option ?? []).find(
    (flag) => context === `${flag}:${cluster}`,
  );
  return managed ? [`--${managed}`, ...flagsFor({ cluster })] : flagsFor({ context });
}
