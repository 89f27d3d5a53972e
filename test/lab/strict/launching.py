"""What Karpenter needs in order to launch an instance, and moto leaves out."""

from moto.ec2.utils import convert_tag_spec


def finish_image(ec2, params):
    next(reversed(ec2.amis.values())).architecture = params.get("Architecture")


def finish_fleet(ec2):
    """The launch template's tags go on an instance's disks and interfaces, and EC2 adds the fleet's ID."""
    fleet = next(reversed(ec2.fleets.values()))
    for launched in fleet.on_demand_instances:
        instance = launched["instance"]
        template = ec2.get_launch_template(launched["launch_spec"].launch_template_spec["LaunchTemplateId"])
        tags = convert_tag_spec(template.latest_version().data.get("TagSpecifications", []))
        instance.add_tags({"aws:ec2:fleet-id": fleet.id})
        for interface in instance.nics.values():
            interface.add_tags(tags.get("network-interface", {}))
        for mapping in instance.block_device_mapping.values():
            ec2.get_volume(mapping.volume_id).add_tags(tags.get("volume", {}))
