import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licence of every package that has code in a bundle. */
export function noticesFor({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.map((file) => readFileSync(join(folder, file), 'utf8').trim()).join('\n\n');
    return { heading: `${name} ${version} (${license})`, text };
  });
  const texts = new Set(notices.map(({ text }) => text));
  const sections = [...texts].map((text) => {
    const headings = notices.filter((notice) => notice.text === text).map(({ heading }) => heading);
    return `${headings.join('\n')}\n\n${text}\n`;
  });
  return ['This build has code of these packages in it.\n', ...sections].join(`\n${'='.repeat(80)}\n\n`);
}

/** The licence of the running Node, which includes those of V8, OpenSSL and its other parts. */
export function nodeLicence() {
  const places = ['LICENSE', 'share/doc/nodejs/LICENSE'].map((path) => join(process.execPath, '../..', path));
  const found = places.find((path) => existsSync(path));
  if (!found) throw new Error(`The binary must come with Node's licence, which is not at ${places.join(' or ')}.`);
  return readFileSync(found, 'utf8');
}
