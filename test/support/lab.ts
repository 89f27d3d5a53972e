import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { type Part, ROOT } from './parts.js';
import { reservePorts } from './ports.js';
import { Sandbox } from './sandbox.js';
import { waitFor } from './wait.js';

const LAB = join(ROOT, 'test/lab/lab');
const OPENSTACK_LAB = join(ROOT, 'test/lab/openstack-lab');
const GCP_LAB = join(ROOT, 'test/lab/gcp-lab');
const READS = /^(Describe|List|Get)/;

type Server = 'moto' | 'etcd' | 'apiserver' | 'controllers' | 'cloud-controller';

/** Servers on loopback, and a sandbox whose programs are pointed at them. */
export class Lab extends Sandbox {
  /** Stops the servers once its input closes, which also happens when the test process is killed. */
  #janitor = execa(
    'bash',
    ['-c', 'read -r; for lab; do "$lab" down "$0"; done', this.dir, LAB, OPENSTACK_LAB, GCP_LAB],
    {
      detached: true,
      stdout: 'ignore',
      stderr: 'ignore',
      reject: false,
    },
  );
  #ports?: Awaited<ReturnType<typeof reservePorts>>;

  async up(parts: Part[]) {
    this.#ports = await reservePorts();
    this.env.LAB_PORT = String(this.#ports.first);
    this.env.LAB_OPENSTACK_PORT = String(this.#ports.first + 4);
    this.env.LAB_GCP_PORT = String(this.#ports.first + 12);
    const servers = parts.filter((part) => part === 'aws' || part === 'kube');
    await this.#script(servers.length > 0 ? 'up' : 'prepare', ...servers);
    if (parts.includes('openstack')) await this.run(OPENSTACK_LAB, ['up', this.dir], { reject: true });
    if (parts.includes('gcp')) await this.run(GCP_LAB, ['up', this.dir], { reject: true });
    const print = ['-c', 'source ./env && "$0" -p "JSON.stringify(process.env)"', process.execPath];
    this.env = JSON.parse((await this.run('bash', ['--norc', ...print], { reject: true })).stdout);
    delete this.env.PWD;
  }

  async down() {
    this.#janitor.stdin.end();
    await this.#janitor;
    await this.#ports?.release();
    this.remove();
  }

  /** Starts Kubernetes' own Service controller: `(cloud, cluster, network, subnet)`, on OpenStack without the network. */
  startController(cloud: 'aws' | 'gcp' | 'openstack', cluster: string, ...network: string[]) {
    if (cloud === 'gcp') return this.run(GCP_LAB, ['controller', this.dir, cluster, ...network], { reject: true });
    return this.#script('controller', cloud, cluster, ...network);
  }

  kill(server: Server) {
    return this.#script('stop', server);
  }

  revive(server: Server) {
    return this.#script('start', server);
  }

  /** Changes how the AWS server behaves: any key of DEFAULTS in test/lab/strict/state.py. */
  configure(settings: Record<string, unknown>) {
    return this.control('config', settings);
  }

  /** Empties the AWS account and its call log, and restores the default settings. */
  reset() {
    return this.control('reset', {});
  }

  /** Every call that the AWS server has had, as `{ time, caller, region, service, action, id, dryRun, status, error, lost }`. */
  calls() {
    return this.control('calls');
  }

  /** Runs `work`, and gives its result with the AWS calls made meanwhile and those of them that are not reads. */
  async record<T>(work: () => Promise<T>) {
    const earlier = (await this.calls()).length;
    const result = await work();
    const calls = (await this.calls()).slice(earlier);
    return { result, calls, mutations: calls.filter((call) => !call.dryRun && !READS.test(call.action)) };
  }

  /**
   * Runs `work`, holds one of its AWS calls, and runs `meanwhile` before letting that call go on. The call is the `nth`
   * that matches `action` (a glob) and, with `mutation`, is no read; with `after` it has already taken effect.
   */
  async intercept<T>(
    which: { action?: string; mutation?: boolean; nth?: number; after?: boolean },
    work: () => Promise<T>,
    meanwhile: (call) => unknown,
  ) {
    await this.control('hold', which);
    let ended = false;
    const running = Promise.resolve(work()).finally(() => (ended = true));
    running.catch(() => undefined);
    try {
      const call = await waitFor(
        `the call ${JSON.stringify(which)}`,
        async () => (await this.control('held')) ?? ended,
      );
      if (call === true) throw new Error(`The call ${JSON.stringify(which)} never came.`, { cause: await running });
      await meanwhile(call);
    } finally {
      await this.control('hold', { nth: 0 });
    }
    return running;
  }

  async control(name: string, body?: unknown) {
    const request = body === undefined ? {} : { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${this.env.AWS_ENDPOINT_URL}/_lab/${name}`, request);
    if (!response.ok) throw new Error(`The lab refused ${name}: ${await response.text()}`);
    return response.json();
  }

  /** Throws on a failure, and returns what kubectl printed. */
  async kubectl(args: string[], options?: Options) {
    return (await this.run('kubectl', args, { reject: true, ...options })).stdout;
  }

  /** Applies objects, or YAML texts. */
  apply(...manifests: unknown[]) {
    const input = manifests.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n---\n');
    return this.kubectl(['apply', '--validate=false', '-f', '-'], { input: `---\n${input}` });
  }

  /** One object as data, or undefined if it is gone. */
  async get(kind: string, name: string, namespace = 'default') {
    const json = await this.kubectl(['get', kind, name, '-n', namespace, '-o', 'json', '--ignore-not-found']);
    return json ? JSON.parse(json) : undefined;
  }

  terraform(args: string[], options?: Options) {
    return this.run('terraform', args, options);
  }

  tofu(args: string[], options?: Options) {
    return this.run('tofu', args, options);
  }

  async #script(command: string, ...args: string[]) {
    await this.run(LAB, [command, this.dir, ...args], { reject: true });
  }
}
