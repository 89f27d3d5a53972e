// The names under which one cluster can show in a listing that asks about none.
import { unique } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import { evidenceOf } from '../correlate/finding.js';

/** The name that its owner gave it. A cluster that shares that name is listed under an ID. */
export function givenName(name: string, { membersOf }: Correlation): string {
  const own = membersOf([name]).filter(({ clusters }) => clusters.length === 1);
  return own.flatMap((finding) => evidenceOf(finding, 'namesake')?.name ?? [])[0] ?? name;
}

/** Gives a listed name with all the others that may mean the same cluster: its given name, and a cut or whole form. */
export function kinIn(correlation: Correlation): (name: string) => string[] {
  const { knowledge, graph } = correlation;
  const listed = knowledge.mayStandFor ? unique(graph.findings.flatMap(({ clusters }) => clusters)) : [];
  return (name) => {
    const given = givenName(name, correlation);
    const isForm = (other: string): boolean =>
      knowledge.mayStandFor?.(given, other) === true || knowledge.mayStandFor?.(other, given) === true;
    return unique([name, given, ...listed.filter(isForm)]);
  };
}
