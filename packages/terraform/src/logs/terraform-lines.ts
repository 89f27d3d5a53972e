// What Terraform's own lines say, by the address of a resource, where they have no ID that says what it is.
const PROGRESS = /: (?:Destroying\.\.\.|Still destroying\.\.\.|Destruction complete)/;
/** Bounds the search for an address in a very long line. */
const LONGEST_ADDRESS = 1000;

/** The IDs of the resources of these types whose deletion began and never ended. */
export function unfinishedDeletions(lines: readonly string[], types: readonly string[]): string[] {
  // Whatever precedes the address differs from line to line, so the key starts at the first module or at the type.
  const address = new RegExp(`(?:module\\..*\\.)?(?:${types.join('|')})\\..*`);
  const started = new Map<string, string>();
  for (const line of lines) {
    const end = line.search(PROGRESS);
    const key = end < 0 ? undefined : address.exec(line.slice(Math.max(0, end - LONGEST_ADDRESS), end))?.[0];
    if (key === undefined) continue;
    // Terraform 0.11 wrote `(ID: …)`.
    const id = /^: [\w ]+\.\.\. (?:\[id=|\(ID: )([^\]\s,)]+)[\],)]/.exec(line.slice(end))?.[1];
    if (id !== undefined && !id.includes('...')) started.set(key, id);
    else if (line.startsWith(': Destruction complete', end)) started.delete(key);
  }
  return [...started.values()];
}

/** By a resource's ID, the ID to explain in its place. The plan at the top of the output shows both. */
export function substitutes(lines: readonly string[], explainedBy: ReadonlyMap<string, string>): Map<string, string> {
  const found = new Map<string, string>();
  let wanted: string | undefined;
  let values = new Map<string, string>();
  for (const line of lines) {
    const type = /(?:^| )resource "([^"]*)"/.exec(line)?.[1];
    if (type !== undefined) [wanted, values] = [explainedBy.get(type), new Map<string, string>()];
    if (wanted === undefined) continue;
    const [, name, value] = /(?:^| )(\w+) += "([^"]+)"/.exec(line) ?? [];
    if (name !== undefined && value !== undefined && !values.has(name)) values.set(name, value);
    const [id, substitute] = [values.get('id'), values.get(wanted)];
    if (id !== undefined && substitute !== undefined) found.set(id, substitute);
  }
  return found;
}
