"""One request to AWS, and a refusal of it."""

import functools
import json
import re
import time
from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

import botocore.session
from werkzeug.wrappers import Response

REST_MODELS = {"eks": "eks", "elasticfilesystem": "efs", "route53": "route53"}
JSON_SERVICES = ("eks", "elasticfilesystem", "logs")
ID_PARAMS = (
    "LoadBalancerArn", "LoadBalancerName", "TargetGroupArn", "NetworkInterfaceId", "SecurityGroupRuleId.1", "GroupId",
    "VolumeId", "SnapshotId", "AllocationId", "InstanceId.1", "LaunchTemplateId", "InstanceProfileName",
    "ResourceId.1", "SubnetId", "VpcId",
)  # fmt: skip

ERROR_CODE = re.compile(r"<Code>(.*?)</Code>")

serving = ContextVar("call")


@functools.cache
def routes(service):
    """A REST service names its action by method and path."""
    model = botocore.session.get_session().get_service_model(REST_MODELS[service])
    https = {name: model.operation_model(name).http for name in model.operation_names}
    return {
        name: re.compile(f"{http['method']} {re.sub('{.*?}', '[^/]+', http['requestUri'].split('?')[0].rstrip('/'))}/?")
        for name, http in https.items()
    }


def rest_action(service, route):
    known = routes(service) if service in REST_MODELS else {}
    return next((name for name, pattern in known.items() if pattern.fullmatch(route)), route)


@dataclass(frozen=True)
class Call:
    caller: str
    region: str
    service: str
    action: str
    path: str
    params: dict

    @classmethod
    def of(cls, request):
        params = dict(parse_qsl(request.get_data().decode(errors="replace"), keep_blank_values=True))
        params |= request.args.to_dict()
        scope = re.search(r"Credential=([^/]*)/\d+/([^/]+)/([^/]+)/", request.headers.get("Authorization", ""))
        caller, region, service = scope.groups() if scope else ("", "", "")
        target = request.headers.get("X-Amz-Target", "").rpartition(".")[2]
        action = params.get("Action") or target or rest_action(service, f"{request.method} {request.path}")
        serving.set(cls(caller, region, service, action, request.path, params))
        return serving.get()

    @staticmethod
    def current():
        """For the patches inside moto, which are not handed the call."""
        return serving.get()

    @property
    def is_dry_run(self):
        return self.params.get("DryRun") == "true"

    @property
    def is_read(self):
        return self.is_dry_run or self.action.startswith(("Describe", "List", "Get"))

    @property
    def is_fixture(self):
        """A test sets the scene and inspects it with this key, which faults and paging leave alone."""
        return self.caller == "fixture"

    def listed(self, name):
        return [value for key, value in self.params.items() if re.fullmatch(rf"{name}(\.member)?\.\d+", key)]

    def summary(self):
        named = {key: getattr(self, key) for key in ("caller", "region", "service", "action")}
        target = next((self.params[key] for key in ID_PARAMS if key in self.params), None)
        return named | {"version": self.params.get("Version"), "id": target, "dryRun": self.is_dry_run}

    def logged(self, response):
        found = response.status_code >= 400 and ERROR_CODE.search(response.get_data(as_text=True))
        error = found[1] if found else response.headers.get("x-amzn-ErrorType")
        return self.summary() | {"time": time.time(), "status": response.status_code, "error": error}


class Refusal(Exception):
    def __init__(self, code, message, status=400):
        self.code, self.message, self.status = code, message, status

    def response(self, service):
        if service in JSON_SERVICES:
            headers = {"x-amzn-ErrorType": self.code}
            return Response(json.dumps({"message": self.message}), self.status, headers, "application/json")
        error = f"<Error><Code>{self.code}</Code><Message>{escape(self.message)}</Message></Error>"
        body = (
            f"<Response><Errors>{error}</Errors><RequestID>lab</RequestID></Response>"
            if service == "ec2"
            else f"<ErrorResponse>{error}<RequestId>lab</RequestId></ErrorResponse>"
        )
        return Response(body, self.status, mimetype="text/xml")
