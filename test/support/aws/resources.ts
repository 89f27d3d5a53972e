import type { Lab } from '../lab.js';
import { tagged, tagList, type Tags } from './account.js';
import type { Site } from './infrastructure.js';

export async function createClassicBalancer({ aws, subnets }: Site, name: string, tags: Tags, groups: string[] = []) {
  await aws.elb.createLoadBalancer({
    LoadBalancerName: name,
    Listeners: [{ Protocol: 'TCP', LoadBalancerPort: 80, InstancePort: 30080 }],
    Subnets: subnets,
    SecurityGroups: groups,
    Tags: tagList(tags),
  });
  return name;
}

/** An ALB or NLB. Returns its ARN and host name. */
export async function createBalancer({ aws, subnets }: Site, name: string, tags: Tags, settings = {}) {
  const request = { Name: name, Subnets: subnets, Tags: tagList(tags), ...settings };
  const [balancer] = (await aws.elbv2.createLoadBalancer(request)).LoadBalancers;
  return { arn: balancer.LoadBalancerArn, host: balancer.DNSName, zone: balancer.CanonicalHostedZoneId };
}

export async function createTargetGroup({ aws, vpc }: Site, name: string, tags: Tags, settings = {}) {
  const request = { Name: name, VpcId: vpc, Protocol: 'TCP', Port: 30080, Tags: tagList(tags), ...settings };
  return (await aws.elbv2.createTargetGroup(request)).TargetGroups[0].TargetGroupArn;
}

export async function forward({ aws }: Site, balancer: string, targetGroup: string, { port = 80, tags = {} } = {}) {
  await aws.elbv2.createListener({
    LoadBalancerArn: balancer,
    Protocol: balancer.includes('/app/') ? 'HTTP' : 'TCP',
    Port: port,
    DefaultActions: [{ Type: 'forward', TargetGroupArn: targetGroup }],
    ...(Object.keys(tags).length > 0 && { Tags: tagList(tags) }),
  });
}

export async function createInterface({ aws, subnets }: Site, description: string, tags: Tags, groups?: string[]) {
  const request = { SubnetId: subnets[0], Description: description, Groups: groups };
  const made = await aws.ec2.createNetworkInterface({ ...request, ...tagged('network-interface', tags) });
  return made.NetworkInterface.NetworkInterfaceId;
}

export async function createVolume({ aws }: Site, tags: Tags) {
  return (await aws.ec2.createVolume({ AvailabilityZone: `${aws.region}a`, Size: 10, ...tagged('volume', tags) }))
    .VolumeId;
}

export function protect({ aws }: Site, LoadBalancerArn: string) {
  const Attributes = [{ Key: 'deletion_protection.enabled', Value: 'true' }];
  return aws.elbv2.modifyLoadBalancerAttributes({ LoadBalancerArn, Attributes });
}

/** unmoor never calls ACM, so the project has no client for it. The lab checks no signature. */
export async function createCertificate(lab: Lab) {
  const headers = {
    authorization: 'AWS4-HMAC-SHA256 Credential=fixture/20260101/us-east-1/acm/aws4_request',
    'x-amz-target': 'CertificateManager.RequestCertificate',
  };
  const body = JSON.stringify({ DomainName: 'shop.example.com' });
  return (await (await fetch(lab.env.AWS_ENDPOINT_URL, { method: 'POST', headers, body })).json()).CertificateArn;
}
