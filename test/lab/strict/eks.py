"""Every EKS cluster's endpoint is the lab's API server, which takes the tokens that EKS would."""

import base64
import json
from urllib.parse import parse_qsl, urlsplit

from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from moto.eks.models import EKSBackend, eks_backends
from moto.sts.models import sts_backends
from werkzeug.wrappers import Response

from . import ec2
from .state import ACCOUNT

TOKEN_PREFIX = "k8s-aws-v1."


def secret_of(key):
    """A key is its own secret, unless STS issued it."""
    sessions = sts_backends[ACCOUNT]["aws"].assumed_roles
    return next((session.secret_access_key for session in sessions if session.access_key_id == key), key)


def signed_for_a_cluster(token):
    """A token is a presigned GetCallerIdentity URL. Its signature covers the cluster's name, which is not in it."""
    url = urlsplit(base64.urlsafe_b64decode(token.removeprefix(TOKEN_PREFIX) + "===").decode())
    query = dict(parse_qsl(url.query))
    given = query.pop("X-Amz-Signature")
    key, _, region, service, _ = query["X-Amz-Credential"].split("/")
    signer = SigV4QueryAuth(Credentials(key, secret_of(key)), service, region)

    def signature(cluster):
        request = AWSRequest("GET", f"{url.scheme}://{url.netloc}{url.path}", {"x-k8s-aws-id": cluster}, params=query)
        request.context["timestamp"] = query["X-Amz-Date"]
        return signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)

    return query["Action"] == "GetCallerIdentity" and given in map(signature, eks_backends[ACCOUNT][region].clusters)


def review_token(review):
    token = review["spec"]["token"]
    authenticated = token.startswith(TOKEN_PREFIX) and signed_for_a_cluster(token)
    user = {"username": "eks-admin", "groups": ["system:masters"]}
    return review | {"status": {"authenticated": authenticated, "user": user}}


def before(call):
    if call.action != "DescribeClusterVersions":  # moto lacks it
        return None
    versions = [{"clusterVersion": "1.34", "defaultVersion": True, "status": "standard-support"}]
    return Response(json.dumps({"clusterVersions": versions}), mimetype="application/json")


def patch_moto(endpoint, certificate):
    create_cluster = EKSBackend.create_cluster

    def create_reachable_cluster(backend, *args, **kwargs):
        cluster = create_cluster(backend, *args, **kwargs)
        cluster.endpoint = endpoint
        if certificate.exists():
            cluster.certificate_authority = {"data": base64.b64encode(certificate.read_bytes()).decode()}
        for subnet_id in cluster.resources_vpc_config.get("subnetIds", []):
            cluster.resources_vpc_config["vpcId"] = ec2.backend(backend.region_name).get_subnet(subnet_id).vpc_id
        return cluster

    EKSBackend.create_cluster = create_reachable_cluster
