"""EC2's dependency rules."""

import copy

from moto.ec2.models import ec2_backends
from moto.ec2.models.elastic_block_store import Volume
from moto.ec2.models.elastic_network_interfaces import NetworkInterface
from moto.ec2.models.instances import Instance
from moto.ec2.models.security_groups import SecurityGroupRule
from moto.ec2.responses import elastic_block_store
from werkzeug.wrappers import Response

from . import launching
from .call import Call, Refusal
from .state import ACCOUNT, later, operated


def backend(region):
    return ec2_backends[ACCOUNT][region]


def blocked(what):
    return Refusal("DependencyViolation", f"{what} has dependencies and cannot be deleted.")


def referrers(ec2, group_id):
    """The other groups, in any VPC, with a rule that names this one."""
    return [
        other
        for groups in ec2.groups.values()
        for other in groups.values()
        if other.id != group_id
        and any(rule.source_group.get("GroupId") == group_id for rule in [*other.ingress_rules, *other.egress_rules])
    ]


def check_group_unused(ec2, group_id):
    group = ec2.get_security_group_from_id(group_id)
    if not group:
        return
    if group.name == "default":
        raise Refusal("CannotDelete", "The default group cannot be deleted by a user.")
    if referrers(ec2, group_id) or any(g.id == group_id for e in ec2.enis.values() for g in e.group_set):
        raise Refusal("DependencyViolation", f"resource {group_id} has a dependent object")


def check_vpc_empty(ec2, vpc_id):
    if (
        any(g.name != "default" for g in ec2.groups.get(vpc_id, {}).values())
        or any(g.vpc and g.vpc.id == vpc_id for g in ec2.internet_gateways.values())
        or any(e.vpc_id == vpc_id and e.state != "deleted" for e in ec2.vpc_end_points.values())
    ):
        raise blocked(f"The vpc '{vpc_id}'")


def check_rules_exist(ec2, call):
    group = ec2.get_security_group_from_id(call.params.get("GroupId"))
    for rule_id in call.listed("SecurityGroupRuleId"):
        if group and not group.get_rule(rule_id):
            raise Refusal("InvalidSecurityGroupRuleId.NotFound", f"The rule ID '{rule_id}' does not exist")


def describe_references(ec2, group_ids):
    """Moto lacks this action, which lists the peered VPCs that refer to a group."""
    items = []
    for group_id in group_ids:
        group = ec2.get_security_group_from_id(group_id)
        if not group:
            raise Refusal("InvalidGroup.NotFound", f"The security group '{group_id}' does not exist")
        for vpc_id in sorted({other.vpc_id for other in referrers(ec2, group_id)} - {group.vpc_id}):
            peerings = "".join(
                f"<vpcPeeringConnectionId>{peering.id}</vpcPeeringConnectionId>"
                for peering in ec2.vpc_pcxs.values()
                if {peering.vpc.id, peering.peer_vpc.id} == {vpc_id, group.vpc_id}
            )
            items.append(
                f"<item><groupId>{group_id}</groupId><referencingVpcId>{vpc_id}</referencingVpcId>{peerings}</item>"
            )
    name = "DescribeSecurityGroupReferencesResponse"
    body = f"<{name}><securityGroupReferenceSet>{''.join(items)}</securityGroupReferenceSet></{name}>"
    return Response(body, mimetype="text/xml")


def delete_slowly(ec2, volume):
    if volume.status == "deleting":
        raise Refusal("IncorrectState", f"The volume '{volume.id}' is 'deleting'.")
    volume.is_deleting = True
    later("deleting_s", lambda: ec2.volumes.pop(volume.id, None))
    return Response("<DeleteVolumeResponse><return>true</return></DeleteVolumeResponse>", mimetype="text/xml")


def is_backup(ec2, snapshot_id):
    return any(key.startswith("aws:backup:") for key in ec2.tags.get(snapshot_id, {}))


def before(call):
    ec2, p = backend(call.region), call.params
    enis = ec2.enis.values()
    match call.action:
        case _ if call.is_dry_run:
            raise Refusal("DryRunOperation", "Request would have succeeded, but DryRun flag is set.", 412)
        case "DeleteSubnet" if any(e.subnet.id == p["SubnetId"] for e in enis):
            raise blocked(f"The subnet '{p['SubnetId']}'")
        case "DeleteVpc":
            check_vpc_empty(ec2, p["VpcId"])
        case "DetachInternetGateway" if any(e.subnet.vpc_id == p["VpcId"] and e.public_ip for e in enis):
            raise Refusal("DependencyViolation", f"Network {p['VpcId']} has some mapped public address(es).")
        case "DeleteSecurityGroup":
            check_group_unused(ec2, p.get("GroupId"))
        case "RevokeSecurityGroupIngress" | "RevokeSecurityGroupEgress":
            check_rules_exist(ec2, call)
        case "DescribeSecurityGroupReferences":
            return describe_references(ec2, call.listed("GroupId"))
        case "DeleteNetworkInterface" if (eni := ec2.enis.get(p["NetworkInterfaceId"])) and eni.attachment_id:
            raise Refusal("InvalidNetworkInterface.InUse", f"{eni.id} is currently in use.")
        case "DetachNetworkInterface" if p["AttachmentId"].startswith("ela-attach"):
            raise Refusal("OperationNotPermitted", "AWS manages this attachment.")
        case "ReleaseAddress" if any(
            a.allocation_id == p.get("AllocationId") and a.association_id for a in ec2.addresses
        ):
            raise Refusal("InvalidIPAddress.InUse", "The address is in use.")
        case "DeleteVolume" if not call.is_fixture and (v := ec2.volumes.get(p["VolumeId"])) and not v.attachment:
            return delete_slowly(ec2, v)
        case "DeleteSnapshot" if is_backup(ec2, p["SnapshotId"]):
            raise Refusal("InvalidParameterValue", "This snapshot is managed by the AWS Backup service.")
        case "DeleteLaunchTemplate" if "LaunchTemplateId" in p and p["LaunchTemplateId"] not in ec2.launch_templates:
            raise Refusal("InvalidLaunchTemplateId.NotFound", "The specified launch template does not exist.")
        case "TerminateInstances" if not call.is_fixture and operated & set(call.listed("InstanceId")):
            raise Refusal("OperationNotPermitted", "The instance is managed by eks.amazonaws.com.")
        case "CreateTags" if not call.is_fixture and any(k.endswith(".Key") and p[k].startswith("aws:") for k in p):
            raise Refusal("InvalidParameterValue", "Tag keys starting with 'aws:' are reserved for internal use.")
    return None


def release_terminated(ec2):
    """A terminated instance takes its primary interface along and lets go of the others."""
    for eni in list(ec2.enis.values()):
        if eni.instance and eni.instance.state == "terminated":
            if eni.device_index == 0:
                del ec2.enis[eni.id]
            else:
                eni.instance.detach_eni(eni)
    for volume in ec2.volumes.values():
        if volume.attachment and volume.attachment.instance.state == "terminated":
            volume.attachment = None


def after(call, _response):
    ec2 = backend(call.region)
    if call.action == "DeleteNatGateway":
        ec2.enis.pop(ec2.nat_gateways[call.params["NatGatewayId"]]._eni.id, None)
    elif call.action == "RegisterImage":
        launching.finish_image(ec2, call.params)
    elif call.action == "CreateFleet":
        launching.finish_fleet(ec2)


def hand_over(eni, requester, interface_type):
    """Makes an interface one that an AWS service has attached, and that its user can neither detach nor delete."""
    eni.requester_managed, eni.requester_id, eni.status = True, requester, "in-use"
    eni.interface_type, eni.attachment_id = interface_type, eni.id.replace("eni-", "ela-attach-")


class ManagedAttachment:
    """The attachment of an interface that belongs to an AWS service, not to an instance."""

    status, device_index, delete_on_termination = "attached", 1, False

    def __init__(self, eni):
        self.attachment_id = eni.attachment_id
        self.instance_owner_id = "amazon-elb" if eni.requester_id == "amazon-elb" else "amazon-aws"


def patch_slow_deletions():
    terminate, volume_status = Instance.terminate, Volume.status.fget

    def terminate_now(instance):
        previous = terminate(instance)
        release_terminated(instance.ec2_backend)
        return previous

    def shut_down(instance):
        if Call.current().is_fixture:
            return terminate_now(instance)
        previous = copy.copy(instance._state)
        if previous.name not in ("shutting-down", "terminated"):
            instance._state.name, instance._state.code = "shutting-down", 32
            later("deleting_s", lambda: terminate_now(instance))
        return previous

    def status(volume):
        if hasattr(volume, "is_deleting"):
            return "deleting"
        return "in-use" if hasattr(volume, "is_mounted") else volume_status(volume)

    Instance.terminate = shut_down
    Volume.status = property(status)


def patch_attachments():
    """Moto says of no root volume and of no primary interface that it goes with its instance."""
    attach_eni = Instance.attach_eni

    def attach_for_life_if_primary(instance, eni, device_index):
        eni.delete_on_termination = eni.delete_on_termination or int(device_index) == 0
        return attach_eni(instance, eni, device_index)

    Instance.attach_eni = attach_for_life_if_primary
    mapping = "volume.attachment.instance.block_device_mapping[volume.attachment.device]"
    elastic_block_store.DESCRIBE_VOLUMES_RESPONSE = elastic_block_store.DESCRIBE_VOLUMES_RESPONSE.replace(
        "<deleteOnTermination>false", "<deleteOnTermination>{{ " + mapping + ".delete_on_termination | lower }}"
    )
    instance_attachment = NetworkInterface.attachment.fget
    NetworkInterface.attachment = property(
        lambda eni: ManagedAttachment(eni) if eni.requester_managed else instance_attachment(eni)
    )


def patch_moto():
    patch_slow_deletions()
    patch_attachments()
    # Moto drops the description of a rule whose source is a group.
    SecurityGroupRule.description = property(lambda rule: (rule.ip_range or rule.source_group).get("Description"))
