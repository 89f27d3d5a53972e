import * as cloud from '../../support/aws/index.js';
import { serve, startCloudController } from './cloud-controller.js';
import { type Cluster, describeController } from './scenario.js';

const PROGRAM = 'external-dns';

const named = (hosts: string[], more = {}) =>
  Object.fromEntries(
    Object.entries({ hostname: hosts.join(), ...more }).map(([key, value]) => [
      `external-dns.alpha.kubernetes.io/${key}`,
      value,
    ]),
  );

/** A live ExternalDNS removes its records only under the policy `sync`. Its chart's default is `upsert-only`. */
function start({ lab, name, start }: Cluster, zone: string, flags: string[]) {
  const common = ['--source=service', '--provider=aws', '--interval=1s', '--metrics-address=127.0.0.1:0'];
  const own = [`--kubeconfig=${lab.env.KUBECONFIG}`, `--domain-filter=${zone}`, `--txt-owner-id=${name}`];
  start(PROGRAM, [...common, ...own, ...flags]);
}

/** Runs one ExternalDNS for each zone, with that zone's flags. Both clusters write into every zone. */
function describeRegistries(name: string, flagsByZone: Record<string, string[]>, unmoorFlags: string[]) {
  const zones = Object.keys(flagsByZone);
  const inZones = (host: string) => zones.map((zone) => `${host}.${zone}`);

  describeController({
    name,
    programs: [PROGRAM, 'cloud-provider-aws'],
    async prepare({ aws }) {
      for (const zone of zones) {
        const record = cloud.plainRecord(`by-hand.${zone}`, 'CNAME', 'elsewhere.example');
        await cloud.createRecords(aws, await cloud.createZone(aws, zone), record);
      }
    },
    async create(cluster) {
      const { name, lab, waitFor } = cluster;
      const [own, shared] = [[...inZones(`www-${name}`), ...inZones(`*.${name}`)], inZones('shop')];
      startCloudController(cluster);
      await serve(cluster, 'own', named(own));
      await serve(cluster, 'weighted', named(shared, { 'set-identifier': name, 'aws-weight': '50' }));
      for (const zone of zones) start(cluster, zone, flagsByZone[zone]);
      await waitFor('the records', async () => {
        const changes = (await lab.control('changes')).filter(({ caller }) => caller === `${name}.${PROGRAM}`);
        const records = changes.flatMap(({ created }) => created.map((id) => id.replace('\\052', '*')));
        return [...own, ...shared].every((host) => records.some((id) => id.startsWith(`${host}. `)));
      });
      return { flags: ['--dns-owner', name, ...unmoorFlags] };
    },
  });
}

describeRegistries(
  PROGRAM,
  {
    'plain.example': ['--policy=sync'],
    'prefixed.example': ['--policy=upsert-only', '--txt-prefix=k8s-', '--aws-prefer-cname'],
    'suffixed.example': ['--policy=upsert-only', '--txt-suffix=-txt'],
    'typed.example': ['--policy=upsert-only', '--txt-prefix=%{record_type}-abc-.'],
  },
  [],
);

// Hosts could be named so, so unmoor has to be told.
describeRegistries(
  `${PROGRAM}-stated`,
  {
    'suffixed.example': ['--policy=upsert-only', '--txt-suffix=-owner'],
    'typed.example': ['--policy=upsert-only', '--txt-prefix=%{record_type}.'],
  },
  ['--dns-suffix=-owner', '--dns-prefix=%{record_type}.'],
);
