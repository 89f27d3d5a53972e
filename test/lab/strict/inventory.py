"""Everything in one region of the account, read from moto's own tables and not through its API."""

from moto.efs.models import efs_backends
from moto.elb.models import elb_backends
from moto.elbv2.models import elbv2_backends
from moto.iam.models import iam_backends
from moto.route53.models import route53_backends

from . import ec2
from .state import ACCOUNT


def in_ec2(region):
    backend = ec2.backend(region)

    def entry(id, part_of=None):
        return id, part_of, backend.tags.get(id, {})

    subnets = [id for zone in backend.subnets.values() for id in zone]
    addresses = [address.allocation_id for address in backend.addresses]
    snapshots = [id for id, snapshot in backend.snapshots.items() if snapshot.owner_id == ACCOUNT]
    yield from map(entry, [*backend.vpcs, *subnets, *addresses, *snapshots, *backend.launch_templates])
    for group in (group for groups in backend.groups.values() for group in groups.values()):
        yield entry(group.id)
        yield from (entry(rule.id, group.id) for rule in [*group.ingress_rules, *group.egress_rules])
    yield from (entry(instance.id) for instance in backend.all_instances() if instance.state != "terminated")
    for eni in backend.enis.values():
        if not eni.requester_managed:
            yield entry(eni.id, eni.instance.id if eni.instance else None)
    for volume in backend.volumes.values():
        yield entry(volume.id, volume.attachment.instance.id if volume.attachment else None)


def in_elb(region):
    for name, balancer in elb_backends[ACCOUNT][region].load_balancers.items():
        yield name, None, balancer.tags
        yield from ((f"{name} {instance}", name, {}) for instance in balancer.instance_ids)
    backend = elbv2_backends[ACCOUNT][region]
    tags = backend.tagging_service.tags
    for arn, balancer in backend.load_balancers.items():
        yield arn, None, tags.get(arn, {})
        yield from ((listener, arn, tags.get(listener, {})) for listener in balancer.listeners)
    for arn, group in backend.target_groups.items():
        yield arn, None, tags.get(arn, {})
        yield from ((f"{arn} {target}", arn, {}) for target in group.targets)


def in_other_services(region):
    efs = efs_backends[ACCOUNT][region]
    names = [*efs.file_systems_by_id, *efs.access_points, *iam_backends[ACCOUNT]["aws"].instance_profiles]
    yield from ((name, None, {}) for name in names)
    for zone in route53_backends[ACCOUNT]["aws"].zones.values():
        for record in zone.rrsets:
            yield " ".join(filter(None, [record.name, record.type_, record.set_identifier])), None, {}


SOURCES = [in_ec2, in_elb, in_other_services]


def take(region="us-east-1"):
    """By ID: what it is a part of or attached to, and its tags. A target's ID is its group's, a space, and its own."""
    return {id: {"partOf": whole, "tags": dict(tags)} for source in SOURCES for id, whole, tags in source(region)}
