import { isDenied, type Context, type Kind, type Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { ELB_GONE, ELB_PAGE } from './elb.js';
import { present, required } from './shapes.js';

const NAME = 'certificate';

/** A load balancer's ID, with the ARNs of the certificates on its listeners. */
type Use = readonly [balancer: string, certificates: readonly string[]];

/** Shown only when `why` asks for one by its ARN. The load balancers say who holds it, so ACM is not called. */
export function certificates(aws: Aws): Kind {
  const prefix = `arn:${aws.partition}:acm:${aws.region}:${aws.account}:certificate/`;
  return {
    name: NAME,
    label: 'certificate',
    background: true,
    outsideNetworks: true,
    async list(context, _named, known = new Set()) {
      const asked = [...known].filter((id) => id.startsWith(prefix));
      if (asked.length === 0) return [];
      const uses = (await Promise.all([classicUses(aws, context), listenerUses(aws, context)])).flat();
      const message = 'only load balancers were searched for a certificate; CloudFront and API Gateway hold them too';
      context.emit({ type: 'note', message });
      return asked.map((id): Resource => {
        const usedBy = uses.flatMap(([balancer, arns]) => (arns.includes(id) ? balancer : []));
        return { id, kind: NAME, tags: {}, usedBy };
      });
    },
  };
}

function classicUses({ elb }: Aws, context: Context): Promise<Use[]> {
  return elb.list('DescribeLoadBalancers', { PageSize: ELB_PAGE }, context, (page) =>
    page.LoadBalancerDescriptions?.map(({ LoadBalancerName, ListenerDescriptions = [] }): Use => [
      required(LoadBalancerName),
      present(ListenerDescriptions.map(({ Listener }) => Listener?.SSLCertificateId)),
    ]),
  );
}

async function listenerUses(aws: Aws, context: Context): Promise<Use[]> {
  const { elbv2 } = aws;
  const balancers = await elbv2.list('DescribeLoadBalancers', { PageSize: ELB_PAGE }, context, (page) =>
    page.LoadBalancers?.map(({ LoadBalancerArn }) => required(LoadBalancerArn)),
  );
  const readOne = async (LoadBalancerArn: string): Promise<Use> => {
    const read = elbv2.list('DescribeListeners', { LoadBalancerArn }, context, (page) => page.Listeners);
    const secure = ((await unlessGone(read, ...ELB_GONE)) ?? []).filter(({ Certificates }) => Certificates?.length);
    const further = await Promise.all(secure.map(({ ListenerArn }) => furtherCertificates(aws, ListenerArn, context)));
    const defaults = secure.flatMap(({ Certificates = [] }) =>
      Certificates.map(({ CertificateArn }) => CertificateArn),
    );
    return [LoadBalancerArn, present([...defaults, ...further.flat()])];
  };
  return Promise.all(balancers.map(readOne));
}

/** A listener's own record shows only its default certificate. */
async function furtherCertificates(
  { elbv2 }: Aws,
  ListenerArn: string | undefined,
  context: Context,
): Promise<(string | undefined)[]> {
  try {
    const read = elbv2.list('DescribeListenerCertificates', { ListenerArn }, context, (page) =>
      page.Certificates?.map(({ CertificateArn }) => CertificateArn),
    );
    return (await unlessGone(read, ...ELB_GONE)) ?? [];
  } catch (error) {
    if (!isDenied(error)) throw error;
    context.emit({ type: 'note', message: `only each listener's default certificate was read: ${error.message}` });
    return [];
  }
}
