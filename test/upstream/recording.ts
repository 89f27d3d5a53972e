// What controllers wrote in one run: every change in the cloud, in order, and the cluster's objects at the end.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { kubeApi, type Lab } from '../support/index.js';
import { customKinds, essenceOf, listObjects, recreateObjects } from './objects.js';

const DIRECTORY = join(import.meta.dirname, 'recordings');

export const recordingsOf = (cloud: string) =>
  readdirSync(join(DIRECTORY, cloud)).map((file) => `${cloud}/${basename(file, '.json')}`);

export const readRecording = (name: string) => JSON.parse(readFileSync(join(DIRECTORY, `${name}.json`), 'utf8'));

export async function captureObjects(lab: Lab) {
  const kube = kubeApi(lab);
  const objects = (await listObjects(kube)).map(essenceOf);
  const isUsed = ([apiVersion, kind]) => objects.some((each) => each.apiVersion === apiVersion && each.kind === kind);
  return { kinds: (await customKinds(kube)).filter(isUsed), objects };
}

/** One object or change on each line. */
export function writeRecording(name: string, recording) {
  const lines = (value) =>
    Array.isArray(value) ? `[\n${value.map((each) => JSON.stringify(each)).join(',\n')}\n]` : JSON.stringify(value);
  const fields = Object.entries(recording).map(([key, value]) => `"${key}": ${lines(value)}`);
  writeFileSync(join(DIRECTORY, `${name}.json`), `{\n${fields.join(',\n')}\n}\n`);
}

/** Makes recorded objects in the cluster. Returns the recording, with their new UIDs. */
export async function replayObjects(lab: Lab, recording, objects = recording.objects) {
  const kube = kubeApi(lab);
  const known = (await customKinds(kube)).map(String);
  await Promise.all(
    recording.kinds.filter((kind) => !known.includes(String(kind))).map((kind) => kube.define(...kind)),
  );
  const namespaces = new Set(recording.objects.flatMap(({ metadata }) => metadata.namespace ?? []));
  for (const name of namespaces) {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
    if (!(await kube.get(namespace))) await kube.create(namespace);
  }
  return (await recreateObjects(kube, objects))(recording);
}
