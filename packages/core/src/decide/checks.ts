import { unique } from '../collections.js';
import { describe, evidenceOf, liesOutside } from '../correlate/finding.js';
import { objectId } from '../model/object.js';
import { flagWith, listAll, listSome, networkLabel } from '../words.js';
import type { Case } from './case.js';
import { weighContext, WEIGHT } from './context-proof.js';

/** Why a run may not go ahead. */
export interface Objection {
  /** `unproven`: nothing speaks for the context, nor against it. `unknown`: a failed read may be why. */
  readonly type: 'refusal' | 'unproven' | 'unknown';
  readonly message: string;
}

/** The safety checks that a run passes before it changes anything. */
export function checkSafety(facts: Case, networkNames?: ReadonlyMap<string, string>): Objection | undefined {
  return (
    unpickedNamesakes(facts) ??
    ambiguousName(facts, networkNames) ??
    clusterElsewhere(facts) ??
    protectedCluster(facts) ??
    wrongContext(facts) ??
    notDead(facts) ??
    unseenNamesake(facts)
  );
}

/** The checks on each later listing. By then the run itself may have removed what proved the context. */
export function recheckSafety(facts: Case): Objection | undefined {
  return unpickedNamesakes(facts) ?? ambiguousName(facts) ?? notDead(facts);
}

function unpickedNamesakes({ snapshot: { knowledge, mode }, survey }: Case): Objection | undefined {
  const namesakes = mode.named ? survey.members.flatMap((it) => evidenceOf(it, 'namesake') ?? []) : [];
  const choices = unique(namesakes.map(({ id, detail }) => `${flagWith(knowledge.idSelector ?? '', id)} (${detail})`));
  const name = namesakes[0]?.name;
  if (name === undefined) return undefined;
  return refusal(`more than one cluster is or was called ${name}; say which with ${listAll(choices.sort(), 'or')}`);
}

function clusterElsewhere({ snapshot: { whereabouts, scope } }: Case): Objection | undefined {
  const [object, place] = [...whereabouts].find(([, { type }]) => type === 'elsewhere') ?? [];
  if (!object || !place) return undefined;
  const here = `${scope.account}, ${scope.region}`;
  return refusal(`the cluster is not in ${here}: ${objectId(object)}: ${place.detail}; check --region and the login`);
}

/** A cluster that cannot be destroyed must not be emptied first. */
function protectedCluster({ snapshot: { mode, request }, survey }: Case): Objection | undefined {
  if (request.disableProtection || !(mode.drains || mode.duringDestroy)) return undefined;
  const plane = survey.members.find(
    (finding) => finding.kind.controlPlane && finding.resource.protected && !liesOutside(finding, request.network),
  );
  const fix = 'switch it off there, or add --disable-protection to go on all the same';
  return plane && refusal(`${describe(plane)} has deletion protection; ${fix}`);
}

export function ambiguousName(facts: Case, networkNames?: ReadonlyMap<string, string>): Objection | undefined {
  const [{ request, names, knowledge }, { networks }] = [facts.snapshot, facts.survey];
  if (request.network !== undefined || names.length === 0) return undefined;
  const labels = networks.map((id) => networkLabel(id, networkNames?.get(id)));
  const seen = networks.length > 0 ? `. It is found in ${listSome(labels, 10)}` : '';
  const fallback = names.find((name) => knowledge.defaultClusterNames?.includes(name));
  if (fallback !== undefined) {
    return refusal(`"${fallback}" is a default name that many clusters have; say which with --network${seen}`);
  }
  if (networks.length <= 1) return undefined;
  return refusal(`cluster ${names.join(' or ')} may be more than one cluster; say which with --network${seen}`);
}

/** A failed read must not let through a run that the whole listing would refuse. */
function unseenNamesake({ snapshot: { request, names }, survey: { namesakeGap: gap } }: Case): Objection | undefined {
  if (request.network !== undefined || names.length === 0 || gap === undefined) return undefined;
  const message = `${gap}, so cluster ${names.join(' or ')} may be more than one cluster; say which with --network`;
  return { type: 'unknown', message };
}

const TAKEN_OVER =
  "check --context and --network. If both are right, its controller has taken over another cluster's load balancer, " +
  'and would delete it with that object: stop the controller, remove the object and its finalizer, and run again';

function wrongContext({ snapshot, survey }: Case): Objection | undefined {
  const { inventory, request, names } = snapshot;
  if (!inventory) return undefined;
  const hint = weighContext(snapshot, inventory);
  const cluster = `cluster ${names[0] ?? ''}`;
  if (hint?.isMisplaced && !hint.atNamesake) {
    const place = `${cluster} in ${request.network ?? ''}`;
    return refusal(`the context is not ${place}: ${hint.detail}; correct --network, or name the right context`);
  }
  if (hint?.confirms === false) {
    const fix = hint.atNamesake
      ? TAKEN_OVER
      : 'name the right context, or add --cluster-alias if its controllers were given another name';
    return refusal(`the context is not ${cluster}: ${hint.detail}; ${fix}`);
  }
  if (hint && hint.weight > WEIGHT.volume) return undefined;
  // So slight a proof, or none, could be overturned by anything that went unread.
  const gap = inventory.failures?.length
    ? 'the cluster was not read in full'
    : survey.gapIn((kind) => kind.showsLife === true || kind.data === true);
  if (gap !== undefined) return { type: 'unknown', message: `${gap}, so the context is not known to be ${cluster}` };
  if (hint !== undefined || request.trustContext) return undefined;
  const sought = 'no endpoint, node, balancer or volume of it carries that name';
  return {
    type: 'unproven',
    message: `nothing proves that the context is ${cluster}: ${sought}; if it is, add --trust-context`,
  };
}

function notDead({ snapshot: { mode, names }, survey: { life } }: Case): Objection | undefined {
  if (!mode.named || mode.readsCluster || mode.duringDestroy || life.state === 'dead') return undefined;
  const cluster = `cluster ${names[0] ?? ''}`;
  if (life.state === 'alive') {
    const fix = 'add --context to sweep only its orphans, or use `unmoor teardown` if it is about to be destroyed';
    return refusal(`${cluster} is alive (${life.reason}); ${fix}`);
  }
  if (life.unread !== undefined) return { type: 'unknown', message: `${life.unread}, so ${cluster} may be alive` };
  const fix = 'add --context to sweep only its orphans, or --assume-dead if you know that it is gone';
  return refusal(`it is unknown whether ${cluster} is alive (${life.reason}); ${fix}`);
}

function refusal(message: string): Objection {
  return { type: 'refusal', message };
}
