/** The command lines of `--help`, by command and purpose. They are real ones, so this file may name clouds. */
export const EXAMPLES = {
  apply: {
    'See what is left of the plan': 'unmoor apply plan.json',
    'Carry it out, with a record': 'unmoor apply plan.json --yes --log audit.jsonl',
  },
  destroy: {
    'An EKS stack': 'unmoor destroy --cluster prod --eks -- terraform destroy',
    'In CI, from a saved plan': 'unmoor destroy --cluster prod --eks --yes -- tofu apply destroy.tfplan',
  },
  doctor: {
    'The cloud alone': 'unmoor doctor --provider aws --region eu-west-1',
    'All that a teardown needs': 'unmoor doctor --provider aws --cluster prod --context prod',
  },
  external: {
    'Try a query by hand': `echo '{"cluster": "prod", "eks": "true"}' | unmoor external`,
  },
  hookDrain: { 'In a provisioner of your own': 'unmoor hook drain --cluster prod --eks --account 123456789012' },
  hookSweep: { 'In a provisioner of your own': 'unmoor hook sweep --provider aws --cluster prod --network VPC_ID' },
  hookCheck: { 'As the module asks': `echo '{"version": "1"}' | unmoor hook check` },
  leftovers: {
    'List them by app': 'unmoor leftovers --context prod',
    "Remove one app's": 'unmoor leftovers --context prod --app kubeflow --group dex.coreos.com --yes',
  },
  prune: {
    'See what dead CI clusters left': "unmoor prune --provider aws --all-regions --match 'ci-*'",
    'Remove it every night': "unmoor prune --provider aws --all-regions --match 'ci-*' --older-than 6h --yes",
  },
  scan: {
    'What did old clusters leave?': 'unmoor scan --provider aws --all-regions',
    'Guard a CI account': 'unmoor scan --provider aws --region us-east-1 --region us-west-2 --check',
  },
  sweep: {
    'See what a deleted cluster left': 'unmoor sweep --provider aws --region eu-west-1 --cluster prod',
    'Remove it, within one network': 'unmoor sweep --os-cloud lab --cluster prod --network NETWORK_ID --yes',
    'Fail a job if a live cluster has orphans': 'unmoor sweep --provider aws --cluster prod --context prod --check',
    'Save a plan for review': 'unmoor sweep --provider aws --tag env=ci --out plan.json --html plan.html',
  },
  teardown: {
    'See the plan': 'unmoor teardown --provider aws --cluster prod --context prod',
    'An EKS cluster, volumes included': 'unmoor teardown --cluster prod --eks --data delete --yes',
  },
  thaw: { 'Keep the cluster after all': 'unmoor thaw --context prod --yes' },
  unstick: {
    'Name the causes': 'unmoor unstick --context prod',
    'Free one namespace, cloud finalizers included': 'unmoor unstick shop --context prod --provider aws --yes',
  },
  why: {
    'A VPC that will not go': 'unmoor why vpc-0a1b2c3d4e5f67890 --region eu-west-1',
    'Whatever a destroy failed on': 'terraform destroy 2>&1 | tee destroy.log; unmoor why - <destroy.log',
  },
};
