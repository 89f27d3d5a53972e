import type { Finding } from '../correlate/finding.js';
import { isListedIn, type Decision } from '../decide/case.js';
import type { Holder } from '../model/report.js';
import { isPlainInfrastructure } from './advice.js';
import { holderTree } from './holder-tree.js';

interface Outlook {
  /** What a run has deleted. Default: what the plan deletes. */
  readonly gone?: ReadonlySet<string> | undefined;
  /** More that is expected to go by other means. */
  readonly isExpected?: (finding: Finding) => boolean;
}

/** What holds the run's network once the plan is through, apart from what Terraform will remove by itself. */
export function networkHolders(decision: Decision, { gone, isExpected }: Outlook): Holder | undefined {
  const { snapshot, survey, resources, circumstances } = decision;
  const network = snapshot.request.network === undefined ? undefined : snapshot.graph.get(snapshot.request.network);
  return (
    network &&
    holderTree(network, survey.lifeOf, {
      isGone: (finding) => gone?.has(finding.resource.id) ?? resources.get(finding)?.action === 'delete',
      isExpected: (finding) =>
        isListedIn(circumstances.managed, finding.whole ?? finding) ||
        isPlainInfrastructure(finding) ||
        isExpected?.(finding) === true,
    })
  );
}
