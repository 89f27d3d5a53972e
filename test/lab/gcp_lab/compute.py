"""Compute Engine's URLs, lists and operations."""

import base64
import re
import secrets
import uuid
from collections.abc import Callable
from http import HTTPStatus

from . import filters, operations, store, verbs
from .common import (
    REGIONS,
    ZONES,
    ApiError,
    Call,
    Json,
    config,
    invalid,
    is_down,
    listed,
    not_found,
    project_number,
    timestamp,
    unavailable,
)
from .store import KINDS, ROOT

PATH = re.compile(
    r"(?P<project>projects/[^/]+)(?:/(?P<scope>aggregated|global|(?:regions|zones)/[^/]+)(?=/))?"
    r"(?:/(?P<kind>\w+)(?:/(?P<name>[^/]+)(?:/(?P<verb>\w+))?)?)?"
)
SCOPES = ["global", *(f"regions/{region}" for region in REGIONS), *(f"zones/{zone}" for zone in ZONES)]
PREFIXES = {"g": "global", "r": "region", "z": "zone"}
ON_COLLECTION = {"GET": "list", "POST": "insert"}
ON_RESOURCE = {"GET": "get", "DELETE": "delete", "PATCH": "patch", "PUT": "update"}
READS = {
    "listInstances": {"instanceGroups"},
    "listNetworkEndpoints": {"networkEndpointGroups"},
    "getHealth": verbs.BALANCED,
    "wait": {"operations"},
}

request_ids: dict[tuple[str, str, str], Json] = {}


def page(call: Call, items: dict[str, Json]) -> tuple[dict[str, Json], Json]:
    """Filter and cut. A token is the last key served, so deleting between pages skips nothing."""
    size = call.query.get("maxResults", "500")
    if not size.isdigit() or int(size) > 500:
        raise invalid("maxResults", size, "Must be between 0 and 500")
    size, matches = min(int(size) or 500, config["page_size"]), filters.parse(call.query.get("filter", ""))
    last = base64.urlsafe_b64decode(call.query.get("pageToken", "")).decode()
    keys = [key for key in sorted(items) if key > last and matches(items[key])]
    more = {"nextPageToken": base64.urlsafe_b64encode(keys[size - 1].encode()).decode()} if keys[size:] else {}
    return {key: items[key] for key in keys[:size]}, {"id": call.path, "selfLink": ROOT + call.path} | more


def listing(call: Call, kind: str, items: dict[str, Json]) -> Json:
    found, rest = page(call, items)
    return {"kind": f"compute#{store.singular(kind)}List"} | ({"items": [*found.values()]} if found else {}) | rest


def contents(collection: str) -> dict[str, Json]:
    prefix = collection + "/"
    if collection.endswith("/operations"):
        return {key: record for key, record in operations.records.items() if key.startswith(prefix)}
    return {key: store.view(key) for key in store.entries if key.startswith(prefix)}


def aggregated(call: Call, project: str, kind: str, places: str) -> Json:
    """Since API version 2026-09-01 a scope that is down never fails the list, as if returnPartialSuccess were set."""
    scopes = [scope for scope in SCOPES if scope[0] in places]
    down = [scope for scope in scopes if is_down(scope.split("/")[-1])]
    reachable = [contents(f"{project}/{scope}/{kind}") for scope in scopes if scope not in down]
    found, rest = page(call, {key: item for items in reachable for key, item in items.items()})

    def section(scope: str) -> Json:
        if items := [item for key, item in found.items() if store.parent_of(key) == f"{project}/{scope}"]:
            return {kind: items}
        code, message = "NO_RESULTS_ON_PAGE", f"There are no results for scope '{scope}' on this page."
        if scope in down:
            code, message = "UNREACHABLE", f"The scope '{scope}' is unreachable."
        return {"warning": {"code": code, "message": message, "data": [{"key": "scope", "value": scope}]}}

    rest |= {"unreachables": down} if down else {}
    return {"kind": f"compute#{store.singular(kind)}AggregatedList", "items": {s: section(s) for s in scopes}} | rest


def locations(call: Call, project: str, kind: str, name: str | None) -> Json:
    call.admit(f"compute.{kind}.{'get' if name else 'list'}", call.path)
    items = {}
    for place in ZONES if kind == "zones" else REGIONS:
        items[place] = {"kind": f"compute#{kind[:-1]}", "name": place, "selfLink": f"{ROOT}{project}/{kind}/{place}"}
        items[place] |= {"description": place, "status": "DOWN" if is_down(place) else "UP"}
        if kind == "zones":
            items[place]["region"] = f"{ROOT}{project}/regions/{place[:-2]}"
        else:
            items[place]["zones"] = [f"{ROOT}{project}/zones/{zone}" for zone in ZONES if zone[:-2] == place]
    if name and name not in items:
        raise not_found(call.path)
    return items[name] if name else listing(call, kind, items)


def failure(error: ApiError) -> Json:
    code = "RESOURCE_NOT_FOUND" if error.status == 404 else store.snake(error.reason).upper()
    return {
        "error": {"errors": [{"code": code, "message": error.message}]},
        "httpErrorStatusCode": error.status,
        "httpErrorMessage": HTTPStatus(error.status).phrase.upper(),
    }


def break_down() -> None:
    raise ApiError(503, "internalError", "Internal error. Please try again or contact Google Support.")


def start(call: Call, key: str, verb: str) -> Callable[[], None]:
    """Do what happens at once, and return what happens when the operation ends."""
    if verb == "insert":
        store.insert(call.path, call.body)
    elif verb == "delete":
        store.check_deletable(key)
        if not listed("late_in_use", call.action):
            store.check_unused(key)
    else:
        store.get(key, ready=True)
        verbs.CHANGES[verb][1](key, call)
        return lambda: None
    entry = store.entries[key]
    entry.busy = True

    def finish() -> None:
        entry.busy = False
        if verb == "delete":
            store.delete(key)

    return finish


def mutate(call: Call, key: str, verb: str) -> Json:
    request_id = call.query.get("requestId", "")
    if request_id and (request_id == str(uuid.UUID(int=0)) or not re.fullmatch(r"\w{8}(-\w{4}){3}-\w{12}", request_id)):
        raise invalid("requestId", request_id, "Must be a valid UUID other than the zero UUID.")
    if (request_id, verb, call.target) in request_ids:
        return request_ids[request_id, verb, call.target]
    finish = break_down if listed("fail", call.action) else start(call, key, verb)
    parent = store.parent_of(key)
    path = f"{parent}/operations/{operations.new_name()}"
    record = {"kind": "compute#operation", "id": str(secrets.randbits(63)), "selfLink": ROOT + path, "progress": 0}
    record |= {"operationType": verb, "targetLink": ROOT + key, "insertTime": timestamp()}
    if key in store.entries:
        record["targetId"] = store.entries[key].body["id"]
    if (scope := parent.split("/")[2]) != "global":
        record[store.singular(scope)] = ROOT + parent

    def conclude() -> None:
        operations.records[path]["progress"] = 100
        finish()

    record = operations.begin(path, record, conclude, failure)
    if request_id:
        record["clientOperationId"] = request_id
        request_ids[request_id, verb, call.target] = record
    return record


def has_method(kind: str, verb: str) -> bool:
    if verb in verbs.CHANGES:
        return kind in verbs.CHANGES[verb][0]
    if verb == "aggregatedList":
        return KINDS.get(kind) != "g"
    return kind in READS.get(verb, ()) or verb in ("get", "list") or (verb in ("insert", "delete") and kind in KINDS)


def serve(call: Call) -> Json:
    if not (match := PATH.fullmatch(call.path)):
        raise call.unknown()
    project, scope, kind, name, verb = match.groups()
    project_id = project.split("/")[1]
    if project_id not in config["projects"]:
        raise not_found(project)
    if not kind and call.method == "GET":
        call.admit("compute.projects.get", project)
        about = {"kind": "compute#project", "name": project_id, "id": project_number(project_id)}
        return about | {"selfLink": ROOT + project, "commonInstanceMetadata": {}, "defaultNetworkTier": "PREMIUM"}
    if kind == "getXpnHost" and call.method == "GET":
        call.admit("compute.projects.getXpnHost", project)
        return {"name": config["shared_vpc_host"]} if config["shared_vpc_host"] else {}
    if kind in ("regions", "zones") and call.method == "GET":
        return locations(call, project, kind, name)
    if not scope and kind in verbs.PROXIES and verb:  # these few URLs leave out "global"
        scope = "global"
    places = "grz" if kind == "operations" else KINDS.get(kind, "")
    if scope == "aggregated":
        verb = "aggregatedList" if call.method == "GET" and not name else None
    elif verb:
        verb = verb if call.method == "POST" and verb not in (*ON_COLLECTION.values(), *ON_RESOURCE.values()) else None
    else:
        verb = (ON_RESOURCE if name else ON_COLLECTION).get(call.method)
    if not (scope and verb and places and scope[0] in places + "a" and has_method(kind, verb)):
        raise call.unknown()
    plain = scope == "aggregated" or (scope[0] == places[0] and kind != "operations")
    noun = kind if plain else PREFIXES[scope[0]] + kind[0].upper() + kind[1:]
    collection = f"{project}/{scope}/{kind}"
    key = f"{collection}/{name or call.body.get('name', '')}"
    call.admit(f"compute.{noun}.{verb}", key if name or verb == "insert" else project)
    if scope == "aggregated":
        return aggregated(call, project, kind, places)
    if scope not in SCOPES:
        where, place = scope.split("/")
        raise invalid(where[:-1], place, f"Unknown {where[:-1]}.")
    if is_down(scope.split("/")[-1]):
        raise unavailable()
    if verb == "list":
        return listing(call, kind, contents(collection))
    if kind == "operations":
        if verb == "wait":
            operations.wait(key)
        if key not in operations.records:
            raise not_found(key)
        return operations.records[key]
    if name and name.isdigit():  # an ID stands in for a name
        key = next((other for other, item in contents(collection).items() if item["id"] == name), key)
    if verb == "get":
        return store.view(key)
    if verb == "getHealth":
        return verbs.health(key, call)
    if verb in READS:
        return listing(call, kind, {f"{index:06}": item for index, item in enumerate(verbs.members(key))})
    return mutate(call, key, verb)
