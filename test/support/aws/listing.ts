import type { Account } from './account.js';

export const recordId = (name: string, type: string, set?: string) => [name, type, set].filter(Boolean).join(' ');

async function listRecords({ route53 }: Account) {
  const ids = [];
  for (const zone of (await route53.listHostedZones({})).HostedZones) {
    const { ResourceRecordSets } = await route53.listResourceRecordSets({ HostedZoneId: zone.Id });
    ids.push(...ResourceRecordSets.map((record) => recordId(record.Name, record.Type, record.SetIdentifier)));
  }
  return ids;
}

/** The sorted IDs of everything in the account: ARNs for ALBs, NLBs and target groups, names for Classic ELBs. */
export async function listEverything(aws: Account): Promise<string[]> {
  const { ec2, efs, elb, elbv2, iam, logs } = aws;
  const instances = (await ec2.describeInstances({})).Reservations.flatMap((each) => each.Instances);
  return [
    ...(await ec2.describeVpcs({})).Vpcs.map((each) => each.VpcId),
    ...(await ec2.describeSubnets({})).Subnets.map((each) => each.SubnetId),
    ...(await ec2.describeSecurityGroups({})).SecurityGroups.map((each) => each.GroupId),
    ...(await ec2.describeSecurityGroupRules({})).SecurityGroupRules.filter((rule) => !rule.IsEgress).map(
      (rule) => rule.SecurityGroupRuleId,
    ),
    ...(await ec2.describeNetworkInterfaces({})).NetworkInterfaces.filter((each) => !each.RequesterManaged).map(
      (each) => each.NetworkInterfaceId,
    ),
    ...(await ec2.describeVolumes({})).Volumes.map((each) => each.VolumeId),
    ...(await ec2.describeSnapshots({ OwnerIds: ['self'] })).Snapshots.map((each) => each.SnapshotId),
    ...(await ec2.describeAddresses({})).Addresses.map((each) => each.AllocationId),
    ...(await ec2.describeLaunchTemplates({})).LaunchTemplates.map((each) => each.LaunchTemplateId),
    ...instances.filter((each) => each.State.Name !== 'terminated').map((each) => each.InstanceId),
    ...(await elb.describeLoadBalancers({})).LoadBalancerDescriptions.map((each) => each.LoadBalancerName),
    ...(await elbv2.describeLoadBalancers({})).LoadBalancers.map((each) => each.LoadBalancerArn),
    ...(await elbv2.describeTargetGroups({})).TargetGroups.map((each) => each.TargetGroupArn),
    ...(await efs.describeAccessPoints({})).AccessPoints.map((each) => each.AccessPointId),
    ...(await iam.listInstanceProfiles({})).InstanceProfiles.map((each) => each.InstanceProfileName),
    ...(await logs.describeLogGroups({})).logGroups.map((each) => each.logGroupName),
    ...(await listRecords(aws)),
  ].sort();
}

/** Runs `work`, and gives its result with the sorted IDs of what the account lost meanwhile. */
export async function watchLosses<T>(aws: Account, work: () => Promise<T>) {
  const before = await listEverything(aws);
  const result = await work();
  const after = new Set(await listEverything(aws));
  return { result, lost: before.filter((id) => !after.has(id)) };
}
