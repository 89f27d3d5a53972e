// The one table of options. The flags, `--help`, Terraform's query, the library's checks and the module's variables are
// all made from it. `--help` loads this file, so it imports only types and the list of clouds.
import type { Cloud, CloudFlag, ModuleVariable } from '@unmoor/core';
import { CLOUDS } from './clouds/list.js';
import type * as Options from './options.js';

export { CLOUDS };

/** Whatever any of the library's functions takes. */
export type AnyOptions = Options.SweepOptions &
  Options.PlanOptions &
  Options.ScanOptions &
  Options.PruneOptions &
  Options.UnstickOptions &
  Options.LeftoversOptions &
  Options.HookOptions &
  Partial<Options.DestroyOptions>;

const BY_TAG = ['sweep', 'teardown', 'hook', 'external'] as const;
const PLANNING = [...BY_TAG, 'destroy'] as const;
const IN_CLUSTER = ['unstick', 'leftovers', 'thaw'] as const;
const SWEEPING = [...PLANNING, 'prune'] as const;
const DELETING = ['sweep', 'teardown', 'hook', 'destroy', 'apply'] as const;
const CHANGING_CLUSTER = [...DELETING, ...IN_CLUSTER] as const;
const CHANGING = [...CHANGING_CLUSTER, 'prune'] as const;
const WITH_CONTEXT = [...CHANGING_CLUSTER, 'external', 'doctor'] as const;
const REPORTING = [...CHANGING, 'why', 'scan', 'doctor'] as const;
const ALL = [...REPORTING, 'external'] as const;

/** A function of the library, and the command of the same name. */
export type FunctionName = (typeof ALL)[number];

/** These have no rule for sparing a cloud resource. */
const CANNOT_SPARE = ['unstick', 'leftovers'] as const;
/** These cannot be limited to a part of the cluster. */
const WHOLE_CLUSTER = [...DELETING, 'prune', 'external', 'thaw'] as const;
/** These change one cluster, whatever its name and age. `apply` compares such an option with its plan. */
const ONE_CLUSTER = [...PLANNING, ...IN_CLUSTER] as const;

/** An option of the library. */
export interface Option {
  /** The functions that refuse it, since it would narrow their run and they cannot honour it. */
  readonly refusedBy?: readonly FunctionName[];
  /** It is a list. As a flag, it may be given several times. */
  readonly repeats?: boolean;
}

/** A flag, with the option and the module variable that stand for it. */
export interface Flag extends Option {
  readonly help: string;
  readonly commands: readonly FunctionName[];
  /** What its value is called. A flag without one is a switch. */
  readonly value?: string;
  /** How its value is read. Default: as text. With `choice`, `value` lists the words, with `|` between them. */
  readonly type?: 'choice' | 'count' | 'duration' | 'age' | 'tag';
  readonly short?: string;
  /** The heading in `--help` of this flag and those after it. */
  readonly heading?: string;
  /** The library's name for it. Absent if it is the command's own, or a key of the option `named`. */
  readonly option?: string;
  /** It is a key of the option `named`. */
  readonly selector?: boolean;
  readonly variable?: ModuleVariable;
  /** The one cloud that has it. */
  readonly cloud?: string;
}

function flagsOfClouds(
  flagsOf: (cloud: Cloud) => readonly CloudFlag[] | undefined,
  shared: Omit<Flag, 'help'>,
): Record<string, Flag> {
  const rows = CLOUDS.flatMap((cloud) =>
    (flagsOf(cloud) ?? []).map(({ flag, help, variable, ...rest }): [string, Flag] => [
      flag,
      {
        ...shared,
        ...rest,
        cloud: cloud.name,
        help: `${cloud.label}: ${help}`,
        variable: variable && { ...variable, description: `${cloud.label}: ${variable.description}` },
      },
    ]),
  );
  return Object.fromEntries(rows);
}

function managedClusterFlags(): Record<string, Flag> {
  const rows = CLOUDS.flatMap(({ managedClusters }) => managedClusters ?? []).map(({ option, label }) => {
    const help = `reach the ${label} cluster named by --cluster, with no kubeconfig`;
    return [option, { option, help, commands: WITH_CONTEXT, refusedBy: ['prune'] }] as const;
  });
  return Object.fromEntries(rows);
}

/** "Some Cloud project". */
export function accountLabelOf({ label, accountLabel = 'account' }: Cloud): string {
  return `${label} ${accountLabel}`;
}

const UNIT = '(ms|s|m|h|d)';

/** The flags, in the order of `--help`. */
export const FLAGS = {
  provider: {
    heading: 'Cloud:',
    option: 'provider',
    value: CLOUDS.map(({ name }) => name).join('|'),
    type: 'choice',
    help: 'the cloud (default: the one that flags or variables point to)',
    commands: ALL,
  },
  region: { value: 'NAME', repeats: true, help: "the region (default: the cloud's own settings)", commands: ALL },
  'all-regions': { help: 'every region, side by side', commands: ['scan', 'prune'] },
  ...flagsOfClouds(({ login }) => login?.flags, { commands: ALL }),
  account: {
    option: 'account',
    value: 'ID',
    help: 'refuse any other account or project',
    commands: ALL,
  },

  context: {
    heading: 'Kubernetes:',
    option: 'context',
    value: 'NAME',
    help: 'the Kubernetes context; the current one is never used',
    commands: WITH_CONTEXT,
    refusedBy: ['prune'],
    variable: { name: 'context', description: 'The kubeconfig context of the cluster.' },
  },
  kubeconfig: {
    option: 'kubeconfig',
    value: 'FILE',
    help: 'where the context is (default: $KUBECONFIG, then ~/.kube/config)',
    commands: WITH_CONTEXT,
  },
  ...managedClusterFlags(),
  'trust-context': {
    option: 'trustContext',
    help: 'go on without proof that the context is the named cluster',
    commands: [...PLANNING, 'unstick'],
    variable: {
      name: 'trust_context',
      description: 'Drain without proof that the context is the named cluster.',
      stage: 'drain',
    },
  },
  'backup-dir': {
    option: 'backupDir',
    value: 'DIR',
    help: 'where manifests are saved before an object is changed',
    commands: CHANGING_CLUSTER,
  },

  cluster: {
    heading: 'What to select:',
    option: 'cluster',
    value: 'NAME',
    help: "the cluster's exact name",
    commands: [...PLANNING, ...IN_CLUSTER, 'doctor'],
    refusedBy: ['prune'],
  },
  match: {
    option: 'match',
    value: 'GLOB',
    repeats: true,
    help: "the dead clusters whose name matches, such as 'ci-*'",
    commands: ['prune'],
    refusedBy: ONE_CLUSTER,
  },
  except: {
    option: 'except',
    value: 'GLOB',
    repeats: true,
    help: 'but not those whose name matches this',
    commands: ['prune'],
    refusedBy: ONE_CLUSTER,
  },
  'older-than': {
    option: 'olderThanMs',
    value: 'DURATION',
    type: 'age',
    help: 'only if its newest resource is older; 0 is off (default: 1h)',
    commands: ['prune'],
    refusedBy: ONE_CLUSTER,
  },
  'cluster-alias': {
    option: 'aliases',
    value: 'NAME',
    repeats: true,
    help: 'another name that its controllers were given',
    commands: PLANNING,
    variable: { name: 'cluster_aliases', description: "Other names that the cluster's controllers were given." },
  },
  network: {
    option: 'network',
    value: 'ID',
    help: 'the network that bounds the run, by ID or name',
    commands: [...PLANNING, 'doctor'],
    refusedBy: [...CANNOT_SPARE, 'prune'],
  },
  'assume-dead': {
    option: 'assumeDead',
    help: 'take the cluster for dead if nothing shows whether it is alive',
    commands: PLANNING,
    variable: {
      name: 'assume_dead',
      description: 'The sweep takes the cluster for dead if nothing shows whether it is alive.',
      stage: 'sweep',
    },
  },
  adopt: {
    option: 'adopt',
    value: 'ID',
    repeats: true,
    help: "vouch that this is the cluster's, or the app's",
    commands: [...PLANNING, 'leftovers'],
    variable: { name: 'adopt', description: "The IDs of resources that you vouch for as the cluster's." },
  },
  tag: {
    option: 'tags',
    value: 'KEY=VALUE',
    type: 'tag',
    repeats: true,
    help: 'select what has all of these tags',
    commands: BY_TAG,
    refusedBy: [...CANNOT_SPARE, 'prune'],
  },
  'include-unproven': {
    option: 'includeUnproven',
    help: "with --tag, also take what has no controller's fingerprint",
    commands: BY_TAG,
  },
  ...flagsOfClouds(({ selectors }) => selectors, { selector: true, repeats: true, commands: PLANNING }),
  include: {
    option: 'include',
    value: 'KIND',
    repeats: true,
    help: 'delete a kind that is otherwise only reported: log-group',
    commands: SWEEPING,
    variable: { name: 'include', description: 'Kinds to delete that are otherwise only reported: log-group.' },
  },
  'also-drain': {
    option: 'alsoDrain',
    value: 'KIND.GROUP',
    repeats: true,
    help: 'also delete these custom resources, and wait for their controller',
    commands: ['teardown', 'hook', 'destroy'],
    variable: {
      name: 'also_drain',
      description:
        'Custom resources that the drain deletes too, as KIND.GROUP. Their databases and buckets go with them.',
      stage: 'drain',
      format: { pattern: '^[A-Za-z0-9]+[.][^ ]+$', words: 'a list of KIND.GROUP' },
    },
  },
  remove: {
    option: 'remove',
    value: 'KIND/NAME',
    repeats: true,
    help: 'remove this although its backend is installed',
    commands: ['unstick'],
  },
  'strip-finalizer': {
    option: 'stripFinalizers',
    value: 'NAME',
    repeats: true,
    help: 'strip this finalizer from what is stuck',
    commands: ['unstick'],
  },
  app: {
    option: 'apps',
    value: 'NAME',
    repeats: true,
    help: 'remove what this Helm release, Juju model or app left',
    commands: ['leftovers'],
    refusedBy: [...WHOLE_CLUSTER, 'unstick'],
  },
  group: {
    option: 'groups',
    value: 'NAME',
    repeats: true,
    help: 'remove the unlabelled CRDs of this API group',
    commands: ['leftovers'],
    refusedBy: [...WHOLE_CLUSTER, 'unstick'],
  },
  'ignore-resource-policy': {
    option: 'ignoreResourcePolicy',
    help: "pass over Helm's and Juju's keep marks, never unmoor/keep",
    commands: ['leftovers'],
  },

  data: {
    heading: 'What to keep:',
    option: 'data',
    value: 'keep|delete|force',
    type: 'choice',
    help: 'whether data may go; what is marked Retain never does (default: keep)',
    commands: [...SWEEPING, 'leftovers'],
    variable: {
      name: 'data',
      description: 'Whether volumes and other data may go: keep, delete or force. What is marked Retain always stays.',
      default: 'keep',
    },
  },
  state: {
    option: 'state',
    value: 'FILE',
    repeats: true,
    help: 'Terraform state, or - for stdin: nothing in it is deleted',
    commands: [...SWEEPING, 'apply'],
    refusedBy: CANNOT_SPARE,
  },
  'other-state': {
    option: 'otherStates',
    value: 'PATH',
    repeats: true,
    help: 'the file or directory of a state that this destroy leaves',
    commands: ['hook', 'destroy'],
    refusedBy: [...CANNOT_SPARE, 'sweep', 'teardown', 'prune', 'apply', 'external'],
    variable: {
      name: 'other_states',
      description:
        'The files or directories of other states, relative to the root module. Their resources are spared too.',
      format: { pattern: '^[^/~ ]', words: 'a list of relative paths, since another machine may run the destroy' },
    },
  },
  skip: {
    option: 'skip',
    value: 'KIND',
    repeats: true,
    help: 'neither list nor delete this kind, such as dns-record',
    commands: [...SWEEPING, 'apply'],
    refusedBy: CANNOT_SPARE,
    variable: { name: 'skip', description: 'Kinds that are neither listed nor deleted, such as dns-record.' },
  },
  strict: {
    option: 'strict',
    help: 'refuse a plan that leaves anything undecided, unread or in the network',
    commands: [...SWEEPING, 'apply'],
    refusedBy: CANNOT_SPARE,
    variable: {
      name: 'strict',
      description:
        'Stop the destroy, before any change, if anything is undecided, unread, unhandled or holds the network.',
    },
  },
  keep: {
    option: 'keep',
    value: 'ID',
    repeats: true,
    help: 'keep this ID, name or Kind/namespace/name, and whatever it uses',
    commands: [...SWEEPING, 'apply', 'unstick', 'leftovers'],
    variable: { name: 'keep', description: 'The IDs of resources to keep.' },
  },
  'min-age': {
    option: 'minAgeMs',
    value: 'DURATION',
    type: 'duration',
    help: 'spare younger resources (default: 10m in a live sweep, else 0)',
    commands: SWEEPING,
    refusedBy: CANNOT_SPARE,
    variable: { name: 'min_age', description: 'Spare resources that are younger than this.' },
  },
  'max-deletions': {
    option: 'maxDeletions',
    value: 'N',
    type: 'count',
    help: 'refuse a larger plan',
    commands: [...SWEEPING, 'apply'],
    refusedBy: CANNOT_SPARE,
    variable: { name: 'max_deletions', description: 'Each stage refuses a plan with more deletions than this.' },
  },
  'disable-protection': {
    option: 'disableProtection',
    help: 'switch off deletion protection on what is proven ours',
    commands: SWEEPING,
    variable: {
      name: 'disable_protection',
      description: "Switch off deletion protection on what is proven to be the cluster's.",
    },
  },

  yes: { heading: 'How to run:', short: 'y', help: 'make the changes without asking', commands: CHANGING },
  check: { help: 'change nothing, and exit 4 if there is work to do', commands: [...CHANGING, 'scan'] },
  grace: {
    option: 'graceMs',
    value: 'DURATION',
    type: 'duration',
    help: 'take over when controllers show no progress for this long (default: 60s)',
    commands: DELETING,
    variable: { name: 'grace', description: 'How long a stage waits while nothing moves.', default: '60s' },
  },
  timeout: {
    option: 'timeoutMs',
    value: 'DURATION',
    type: 'duration',
    help: 'for the whole run (default: 20m)',
    commands: ALL,
    variable: {
      name: 'timeout',
      description: 'The time limit of each stage.',
      default: '20m',
      format: {
        pattern: `^(0+${UNIT})*0*[1-9][0-9]*${UNIT}([0-9]+${UNIT})*$`,
        words: 'a duration above zero, such as 90s or 1h30m',
      },
    },
  },

  json: { heading: 'Output:', help: 'print the report as JSON', commands: REPORTING },
  markdown: { help: 'print the report as Markdown', commands: REPORTING },
  html: { value: 'FILE', help: 'also write the report as one self-contained page', commands: REPORTING },
  // A destroy's plan is Terraform's as much as unmoor's, so it cannot be saved.
  out: { value: 'FILE', help: 'save the plan for `unmoor apply`', commands: ['sweep', 'teardown', 'prune', 'hook'] },
  log: { option: 'log', value: 'FILE', help: 'append every change to an audit log', commands: CHANGING },
  verbose: { short: 'v', help: 'show evidence, and every call', commands: REPORTING },
} as const satisfies Record<string, Flag & { readonly option?: keyof AnyOptions }>;

type Flagged = Extract<(typeof FLAGS)[keyof typeof FLAGS], { option: string }>['option'];
/** The type checker asks for a row for each of these. The descriptors declare the options of their clouds. */
type Unflagged = Exclude<keyof AnyOptions, Flagged | keyof Options.CloudOptions | keyof Options.ClusterOptions>;

/** The options that no flag stands for, one to one. */
export const OTHER_OPTIONS = {
  region: {},
  regions: {},
  cloud: {},
  kinds: {},
  controllers: {},
  operation: {},
  named: {},
  app: { refusedBy: [...WHOLE_CLUSTER, 'unstick'] },
  namespaces: { repeats: true, refusedBy: [...WHOLE_CLUSTER, 'leftovers'] },
  managedIds: { repeats: true, refusedBy: CANNOT_SPARE },
  outlastingIds: { repeats: true, refusedBy: CANNOT_SPARE },
  stages: { repeats: true },
  veto: { refusedBy: CANNOT_SPARE },
  explicitMinAge: {},
  consent: {},
  dryRun: {},
  signal: {},
  onEvent: {},
  clock: {},
  duringDestroy: {},
  run: {},
  fromModule: {},
} as const satisfies Record<Unflagged, Option> & Partial<Record<keyof AnyOptions | 'explicitMinAge', Option>>;

/** Every flag by name, those of the clouds included. */
export const ALL_FLAGS: ReadonlyMap<string, Flag> = new Map(Object.entries(FLAGS));

/** The flags that a command takes. */
export function flagsFor(command: FunctionName): string[] {
  return [...ALL_FLAGS].flatMap(([name, { commands }]) => (commands.includes(command) ? name : []));
}
