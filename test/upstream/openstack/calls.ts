// The lab's log of who changed what in Neutron, Octavia and Cinder.
import { readFileSync } from 'node:fs';
import { type Lab, waitFor } from '../../support/index.js';
import type { Project } from '../../support/openstack/index.js';

/** The fields of an answer that the cloud chooses, and that a replay gets other values for. */
const DRAWN = /"(?:id|vip_port_id|vip_address|ip_address|floating_ip_address)": ?"([^"]+)"/g;
const drawnIn = (answer: string) => [...answer.matchAll(DRAWN)].map(([, value]) => value);

/** The successful changes by users whose names begin so. */
export function changesBy(lab: Lab, prefix: string) {
  const lines = readFileSync(lab.path('openstack/calls.jsonl'), 'utf8').trim().split('\n');
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ caller, status }) => caller?.startsWith(prefix) && status < 400);
}

/** Octavia makes a load balancer's port in the same call. */
export function createdBy(changes): string[] {
  const made = changes.filter(({ method, answer }) => method === 'POST' && answer);
  return made.flatMap(({ answer }) =>
    Object.values(JSON.parse(answer)).flatMap((it) => [it.id, it.vip_port_id ?? []].flat()),
  );
}

/** As much of a change as a replay needs, with its path relative to the service's root. */
export function essenceOfChange({ service, method, path, body, answer }) {
  const relative = path.replace(/^\/v[\d.]+(\/lbaas|\/[0-9a-f]{32})?/, '');
  return { service, method, path: relative, body: body ? JSON.parse(body) : undefined, drawn: drawnIn(answer) };
}

/** Sends recorded changes to a project. Returns a function that puts the new IDs and addresses into any data. */
export async function replayChanges(project: Project, changes, known: Record<string, string>) {
  const values = new Map(Object.entries(known));
  const renew = (data) =>
    JSON.parse(JSON.stringify(data).replace(/[0-9a-f-]{32,36}|\d+(\.\d+){3}/g, (it) => values.get(it) ?? it));
  for (const { drawn, ...change } of changes) {
    // No recorded change has made the project's default group: Neutron does that by itself.
    for (const id of change.body?.port?.security_groups?.filter((it) => !values.has(it)) ?? []) {
      const { security_groups: groups } = await project.neutron.get('/security-groups?name=default');
      values.set(id, groups[0].id);
    }
    const { service, method, path, body } = renew(change);
    // What is still being made or changed refuses the next change.
    const answer = await waitFor(
      `${method} ${path}`,
      () => project[service][method.toLowerCase()](path, body).then((it) => it ?? {}),
      20_000,
    );
    if (method !== 'POST') continue;
    for (const [index, value] of drawnIn(JSON.stringify(answer)).entries()) {
      if (!values.has(drawn[index])) values.set(drawn[index], value);
    }
  }
  return renew;
}
