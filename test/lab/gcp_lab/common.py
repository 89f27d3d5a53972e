"""Settings, errors and the call that is being served."""

import random
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

Json = dict[str, Any]

PROJECT = "unmoor-lab"
ZONES = ["europe-west1-b", "europe-west1-c", "us-central1-a", "us-central1-b", "us-central1-c"]
REGIONS = sorted({zone[:-2] for zone in ZONES})
# An action is a method's ID, such as compute.regionBackendServices.delete. Lists of actions take wildcards.
DEFAULTS: Json = {
    "latency_ms": 0,  # added to every call
    "operation_s": 0.2,  # how long an operation runs
    "wait_s": 120,  # how long operations.wait blocks at most
    "page_size": 500,  # most items in a page
    "throttle_rate": 0,  # share of calls answered with a rate limit error
    "error_rate": 0,  # share of calls that take effect and then answer 503
    "deny": [],  # actions or IAM permissions answered with 403
    "fail": [],  # Compute Engine actions whose operation does nothing and ends in an error
    "late_in_use": ["compute.networks.delete"],  # deletes that report "in use" in the operation, not at once
    "release_used_addresses": False,  # delete an address that is in use, as Google documents for its API
    "unreachable": [],  # zones and regions that are down
    "projects": [PROJECT, "unmoor-host"],  # the projects that exist
    "shared_vpc_host": "",  # the project that getXpnHost names
    "filestore": [],  # the Filestore instances to list
    "cluster_endpoint": "127.0.0.1",  # of new GKE clusters, unless the request has one
    "cluster_ca": "",  # likewise, in base64
}
STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    409: "ALREADY_EXISTS",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}

config = dict(DEFAULTS)
dice = random.Random(1)


class ApiError(Exception):
    def __init__(self, status: int, reason: str, message: str, domain: str = "global") -> None:
        self.status, self.reason, self.message, self.domain = status, reason, message, domain

    def body(self, service: str) -> Json:
        error: Json = {"code": self.status, "message": self.message}
        if service == "compute":
            error["errors"] = [{"message": self.message, "domain": self.domain, "reason": self.reason}]
        if service != "compute" or self.status == 401 or self.domain == "usageLimits":
            error["status"] = (
                "FAILED_PRECONDITION" if self.reason == "failedPrecondition" else STATUSES.get(self.status)
            )
        return {"error": error}


def not_found(path: str) -> ApiError:
    return ApiError(404, "notFound", f"The resource '{path}' was not found")


def invalid(field: str, value: object, why: str) -> ApiError:
    return ApiError(400, "invalid", f"Invalid value for field '{field}': '{value}'. {why}")


def unavailable() -> ApiError:
    return ApiError(503, "backendError", "The service is currently unavailable.")


def project_number(project: str) -> str:
    return str(10**11 + zlib.crc32(project.encode()))


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def is_down(location: str) -> bool:
    return location in config["unreachable"] or location[:-2] in config["unreachable"]


def listed(setting: str, *names: str) -> bool:
    return any(fnmatchcase(name, pattern) for name in names for pattern in config[setting])


@dataclass
class Call:
    method: str
    service: str
    version: str
    path: str  # what follows the version
    query: dict[str, str]
    body: Json
    action: str = ""
    target: str = ""

    def admit(self, action: str, target: str) -> None:
        """Name the call for the log, then apply the configured refusals."""
        self.action, self.target = action, target
        noun, verb = action.rsplit(".", 1)
        verb = {"insert": "create", "aggregatedList": "list", "patch": "update", "wait": "get"}.get(verb, verb)
        if listed("deny", action, f"{noun}.{verb}"):
            raise ApiError(403, "forbidden", f"Required '{noun}.{verb}' permission for '{target}'")
        if dice.random() < config["throttle_rate"]:
            metric = "Read requests" if self.method == "GET" else "Queries"
            message = (
                f"Quota exceeded for quota metric '{metric}' and limit '{metric} per minute' of service "
                f"'{self.service}.googleapis.com' for consumer 'project_number:{project_number(PROJECT)}'."
            )
            raise ApiError(403 if self.service == "compute" else 429, "rateLimitExceeded", message, "usageLimits")

    def unknown(self) -> ApiError:
        return ApiError(404, "notInTheLab", f"The lab has no method for {self.method} {self.service}/{self.path}")
