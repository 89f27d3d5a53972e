"""Load balancers: what keeps one from being deleted, and the interfaces that outlive it."""

from moto.elb.models import FakeHealthCheck, elb_backends
from moto.elbv2.models import ELBv2Backend, FakeHealthStatus, FakeListener, FakeTargetGroup, elbv2_backends
from moto.moto_api._internal import mock_random

from . import ec2
from .call import Refusal
from .state import ACCOUNT, balancer_interfaces, busy_target_groups, later

CLASSIC = "2012-06-01"


def check_deletable(region, arn):
    elbv2 = elbv2_backends[ACCOUNT][region]
    balancer = elbv2.load_balancers.get(arn)
    if balancer and str(balancer.attrs.get("deletion_protection.enabled")).lower() == "true":
        raise Refusal("OperationNotPermitted", "Deletion protection is enabled.")
    offered = any(arn in each.network_load_balancer_arns for each in ec2.backend(region).configurations.values())
    fronted = any(arn in group.targets and group.load_balancer_arns for group in elbv2.target_groups.values())
    if offered or fronted:
        raise Refusal("ResourceInUse", f"Load balancer '{arn}' is currently associated with another service.")


def before(call):
    if call.action == "DescribeTags" and any(key.endswith(".member.21") for key in call.params):
        raise Refusal("ValidationError", "At most 20 resources may be described at a time.")
    if call.action == "DeleteLoadBalancer" and "LoadBalancerArn" in call.params:
        check_deletable(call.region, call.params["LoadBalancerArn"])
    if call.action == "DeleteTargetGroup" and (arn := call.params["TargetGroupArn"]) in busy_target_groups:
        raise Refusal("ResourceInUse", f"Target group '{arn}' is currently in use by a listener or a rule")
    if call.action == "DescribeLoadBalancers" and len(call.listed("LoadBalancerArns")) > 20:
        raise Refusal("ValidationError", "At most 20 load balancers may be described at a time.")


def rewrite(response, old, new):
    response.set_data(response.get_data(as_text=True).replace(old, new))
    return new


def finish_classic(call):
    balancer = elb_backends[ACCOUNT][call.region].load_balancers[call.params["LoadBalancerName"]]
    # AWS gives every classic balancer a health check; the cloud controller crashes without one.
    balancer.health_check = FakeHealthCheck("5", "10", "2", "30", "TCP:80")
    return balancer.name, balancer


def finish_v2(call, response):
    elbv2 = elbv2_backends[ACCOUNT][call.region]
    balancers, tags = elbv2.load_balancers, elbv2.tagging_service.tags
    arn, balancer = next(reversed(balancers.items()))
    if balancer.type == "network":  # moto writes app/ into every ARN
        balancer.arn = rewrite(response, arn, arn.replace("/app/", "/net/"))
        balancers[balancer.arn], tags[balancer.arn] = balancers.pop(arn), tags.pop(arn, {})
    return balancer.arn, balancer


def finish_balancer(call, response):
    key, balancer = finish_classic(call) if call.params["Version"] == CLASSIC else finish_v2(call, response)
    is_nlb = call.params.get("Type") == "network"
    zone = f"elb.{call.region}" if is_nlb else f"{call.region}.elb"
    host = f"{balancer.name}-{mock_random.randrange(10**9)}.{zone}.amazonaws.com"
    balancer.dns_name = rewrite(response, balancer.dns_name, host)
    balancer_interfaces[call.region, key] = []
    mapped = {
        value: call.params.get(key.replace("SubnetId", "AllocationId"))
        for key, value in call.params.items()
        if key.startswith("SubnetMappings.") and key.endswith(".SubnetId")
    }
    for subnet in balancer.subnets:
        eni = ec2.backend(call.region).create_network_interface(
            subnet, None, group_ids=balancer.security_groups, description=f"ELB {key.split(':loadbalancer/')[-1]}"
        )
        ec2.hand_over(eni, "amazon-elb", "network_load_balancer" if is_nlb else "interface")
        if not balancer.security_groups:
            eni._group_set = []
        if call.params.get("Scheme") != "internal":
            eni.public_ip = "203.0.113.1"
        if allocation := mapped.get(eni.subnet.id):
            eni.ec2_backend.associate_address(eni=eni, allocation_id=allocation)
        balancer_interfaces[call.region, key].append(eni)


def remove_interfaces(enis):
    for eni in enis:
        for address in eni.ec2_backend.addresses:
            if address.eni is eni:
                address.eni = address.association_id = None
        eni.ec2_backend.enis.pop(eni.id, None)


def forget_balancer(call, key):
    enis = balancer_interfaces.pop((call.region, key), [])
    later("eni_linger_s", lambda: remove_interfaces(enis))
    groups = elbv2_backends[ACCOUNT][call.region].target_groups.values()
    freed = [group for group in groups if key in group.load_balancer_arns]
    for group in freed:
        group.load_balancer_arns = [arn for arn in group.load_balancer_arns if arn != key]
    if not call.is_fixture:
        busy_target_groups.update(group.arn for group in freed)
        later("deleting_s", lambda: busy_target_groups.difference_update(group.arn for group in freed))


def after(call, response):
    if call.action == "CreateLoadBalancer":
        finish_balancer(call, response)
    elif call.action == "DeleteLoadBalancer":
        forget_balancer(call, call.params.get("LoadBalancerArn") or call.params["LoadBalancerName"])


def patch_moto():
    describe_tags, health_for = ELBv2Backend.describe_tags, FakeTargetGroup.health_for

    def describe_tags_of_all_or_none(backend, arns):
        for arn in arns:
            backend._get_resource_by_arn(arn)
        return describe_tags(backend, arns)

    def health_as_checked(group, target, ec2_backend):
        """Moto calls every registered target healthy, with no balancer to check it and nothing at its address."""
        health = health_for(group, target, ec2_backend)
        if health.status != "healthy":
            return health
        where = (target["Id"], target.get("Port"), group.health_check_port)
        if not group.load_balancer_arns:
            return FakeHealthStatus(*where, "unused", "Target.NotInUse", "No load balancer uses the group")
        if group.target_type == "ip" and all(e.private_ip_address != target["Id"] for e in ec2_backend.enis.values()):
            return FakeHealthStatus(*where, "unhealthy", "Target.Timeout", "Request timed out")
        return health

    ELBv2Backend.describe_tags, FakeTargetGroup.health_for = describe_tags_of_all_or_none, health_as_checked
    # Moto files a listener's default rule under 0, so it cannot be found by its ARN.
    rules = FakeListener.rules.fget
    FakeListener.rules = property(lambda listener: {rule.arn: rule for rule in rules(listener).values()})
