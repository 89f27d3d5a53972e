"""GKE clusters, and reads of projects. A cluster holds its network through its nodes and a firewall."""

import re
import secrets
from collections.abc import Callable

from . import operations, store
from .common import (
    REGIONS,
    ZONES,
    ApiError,
    Call,
    Json,
    config,
    is_down,
    project_number,
    timestamp,
    unavailable,
)

ROOT = "https://container.googleapis.com/v1/"
PATH = re.compile(r"(projects/[^/]+)/(?:locations|zones)/([^/]+)/(clusters|operations)(?:/([^/:]+))?")
VERBS = {("GET", False): "list", ("GET", True): "get", ("POST", False): "create", ("DELETE", True): "delete"}
VERSION = "1.33.5-gke.1000"

clusters: dict[str, Json] = {}


def known_project(name: str) -> str:
    for project in config["projects"]:
        if name.removeprefix("projects/") in (project, project_number(project)):
            return project
    raise ApiError(403, "forbidden", "The caller does not have permission")


def serve_project(call: Call) -> Json:
    if call.method != "GET" or not re.fullmatch("projects/[^/]+", call.path):
        raise call.unknown()
    call.admit("resourcemanager.projects.get", call.path)
    project = known_project(call.path)
    number = project_number(project)
    if call.version == "v1":
        return {"projectId": project, "projectNumber": number, "name": project, "lifecycleState": "ACTIVE"}
    return {"projectId": project, "name": f"projects/{number}", "displayName": project, "state": "ACTIVE"}


def serve_usage(call: Call) -> Json:
    """gcloud asks whether the API is enabled before it creates a cluster."""
    if call.method != "GET" or not re.fullmatch("projects/[^/]+/services/[^/]+", call.path):
        raise call.unknown()
    call.admit("serviceusage.services.get", call.path)
    return {"name": call.path, "state": "ENABLED"}


def serve_filestore(call: Call) -> Json:
    if call.method != "GET" or not re.fullmatch("projects/[^/]+/locations/-/instances", call.path):
        raise call.unknown()
    call.admit("file.instances.list", call.path)
    return {"instances": config["filestore"]}


def begin(key: str, what: str, finish: Callable[[], None]) -> Json:
    path = f"{store.parent_of(key)}/operations/{operations.new_name()}"
    location = key.split("/")[3]
    record = {"operationType": what, "zone": location, "location": location, "selfLink": ROOT + path}
    record["targetLink"] = ROOT + key
    return operations.begin(path, record, finish, lambda error: {"error": {"code": 9, "message": error.message}})


def create(key: str, given: Json) -> Json:
    if key in clusters:
        raise ApiError(409, "alreadyExists", f"Already exists: {key}.")
    project, location = store.project_of(key), key.split("/")[3]
    zones = [zone for zone in ZONES if location in (zone, zone[:-2])]
    nic = {}
    for field, scope in (("network", "global"), ("subnetwork", f"regions/{zones[0][:-2]}")):
        if value := given.get(field):
            nic[field] = store.canonical(value if "/" in value else f"{scope}/{field}s/{value}", project)
    store.connect(f"{project}/zones/{zones[0]}", nic)
    identity = secrets.token_hex(32)
    prefix = f"gke-{given['name'][:22]}-{identity[:8]}"
    firewall = {"name": f"{prefix}-all", "network": nic["network"], "targetTags": [f"{prefix}-node"]}
    firewall |= {"allowed": [{"IPProtocol": "all"}], "sourceRanges": ["10.0.0.0/8"]}
    store.insert(f"{store.project_of(store.key_of(nic['network']))}/global/firewalls", firewall, key)
    for zone in zones:
        node = {"name": f"{prefix}-{secrets.token_hex(2)}", "machineType": f"zones/{zone}/machineTypes/e2-medium"}
        node |= {"networkInterfaces": [nic], "tags": {"items": firewall["targetTags"]}}
        node["labels"] = {"goog-k8s-cluster-name": given["name"], "goog-k8s-cluster-location": location}
        store.insert(f"{project}/zones/{zone}/instances", node, key)
    cluster = clusters[key] = {"endpoint": config["cluster_endpoint"]} | given
    cluster |= {field: link.split("/")[-1] for field, link in nic.items()}
    cluster |= {
        "id": identity,
        "selfLink": ROOT + key,
        "status": "PROVISIONING",
        "createTime": timestamp(),
        "zone": location,
        "location": location,
        "locations": zones,
        "currentMasterVersion": VERSION,
        "currentNodeVersion": VERSION,
        "currentNodeCount": len(zones),
        "masterAuth": {"clusterCaCertificate": config["cluster_ca"]} | given.get("masterAuth", {}),
        "networkConfig": given.get("networkConfig", {}) | {field: store.key_of(link) for field, link in nic.items()},
    }
    return begin(key, "CREATE_CLUSTER", lambda: cluster.update(status="RUNNING"))


def delete(key: str) -> Json:
    """What Kubernetes created stays behind."""
    if clusters[key]["status"] != "RUNNING":
        raise ApiError(400, "failedPrecondition", "Cluster is running incompatible operation.")
    clusters[key]["status"] = "STOPPING"

    def finish() -> None:
        del clusters[key]
        for child in [child for child, entry in store.entries.items() if entry.owner == key]:
            store.delete(child)

    return begin(key, "DELETE_CLUSTER", finish)


def serve(call: Call) -> Json:
    match = PATH.fullmatch(call.path)
    verb = VERBS.get((call.method, bool(match[4]))) if match else None
    if not match or not verb or (match[3] == "operations" and verb != "get"):
        raise call.unknown()
    project, location, kind, name = match.groups()
    call.admit(f"container.{kind}.{verb}", call.path)
    project = f"projects/{known_project(project)}"
    if location not in (*ZONES, *REGIONS) and (location, verb) != ("-", "list"):
        raise ApiError(400, "badRequest", f'Location "{location}" does not exist.')
    if is_down(location):
        raise unavailable()
    if verb == "list":
        ours = [cluster for key, cluster in clusters.items() if store.project_of(key) == project]
        found = [item for item in ours if location in ("-", item["location"]) and not is_down(item["location"])]
        missing = [zone for zone in ZONES if location == "-" and is_down(zone)]
        return {field: value for field, value in (("clusters", found), ("missingZones", missing)) if value}
    key = f"{project}/locations/{location}/{kind}/{name or call.body['cluster']['name']}"
    if verb == "create":
        return create(key, call.body["cluster"])
    known = clusters if kind == "clusters" else operations.records
    if key not in known:
        raise ApiError(404, "notFound", f"Not found: {key}.")
    return known[key] if verb == "get" else delete(key)
