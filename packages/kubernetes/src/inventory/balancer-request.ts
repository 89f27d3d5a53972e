import type { Of, SERVICE } from '../api/kinds.js';
import { BALANCER_REQUESTS, GROUP_REQUEST } from '../cloud-objects.js';

export function asksForBalancer({ spec, metadata: { annotations = {} } }: Of<typeof SERVICE>): boolean {
  return (
    spec?.type === 'LoadBalancer' ||
    annotations[GROUP_REQUEST.key]?.includes(GROUP_REQUEST.text) === true ||
    BALANCER_REQUESTS.some((request) => Object.entries(request).every(([key, value]) => annotations[key] === value))
  );
}

/** The same test in CEL, of the Service in this variable. */
export function asksForBalancerInCel(variable: string): string {
  const annotations = `dyn(${variable}).metadata.annotations`;
  const requests = BALANCER_REQUESTS.map((request) =>
    Object.entries(request)
      .map(([key, value]) => `'${key}' in ${annotations} && ${annotations}['${key}'] == '${value}'`)
      .join(' && '),
  );
  const { key, text } = GROUP_REQUEST;
  requests.push(`'${key}' in ${annotations} && ${annotations}['${key}'].contains('${text}')`);
  return `(dyn(${variable}).spec.type == 'LoadBalancer' || (has(${annotations}) && (${requests.join(' || ')})))`;
}
