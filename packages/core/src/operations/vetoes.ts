import type { Finding } from '../correlate/finding.js';
import type { Decision } from '../decide/case.js';
import { resourcesToDelete } from '../decide/tally.js';
import { messageOf } from '../errors.js';
import type { ResourceToDelete } from '../model/environment.js';
import { clusterOf, factsOf } from '../report/facts.js';
import { withProblem, type RunState } from './run-state.js';

/** Asks the caller's veto about each resource that is to go, once. If the veto throws, the resource is kept. */
export async function askVeto(state: RunState, decision: Decision): Promise<RunState> {
  const { veto } = state.environment;
  if (!veto) return state;
  const vetoes = new Map(state.vetoes);
  const failures: string[] = [];
  for (const finding of resourcesToDelete(decision)) {
    const { resource } = finding;
    if (vetoes.has(resource.id)) continue;
    try {
      const answer = await veto(withFacts(finding, decision));
      const reason = answer === true || answer === '' ? 'the caller vetoed it' : answer;
      vetoes.set(resource.id, reason === false ? undefined : reason);
    } catch (error) {
      const failure = `the caller's veto failed: ${messageOf(error)}`;
      vetoes.set(resource.id, failure);
      failures.push(failure);
    }
  }
  return failures.reduce(withProblem, { ...state, vetoes });
}

function withFacts(finding: Finding, { snapshot: { names, scope } }: Decision): ResourceToDelete {
  const { owners, data, monthlyCost } = factsOf(finding);
  return { ...finding.resource, cluster: clusterOf(finding, names), region: scope.region, owners, data, monthlyCost };
}

/** The reasons for the vetoes so far, by ID. */
export function vetoedIn({ vetoes }: RunState): Map<string, string> {
  return new Map([...vetoes].filter((entry): entry is [string, string] => entry[1] !== undefined));
}
