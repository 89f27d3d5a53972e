"""The HTTP server."""

import base64
import email
import json
import re
import sys
import time
import traceback
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from . import compute, gke, operations, store
from .common import DEFAULTS, ApiError, Call, Json, config, dice, invalid, unavailable
from .login import Login

API = re.compile(r"/(compute|container|cloudresourcemanager|serviceusage|file|iamcredentials)/(v\d|beta|alpha)/(.*)")
SERVICES = {
    "compute": compute.serve,
    "container": gke.serve,
    "cloudresourcemanager": gke.serve_project,
    "serviceusage": gke.serve_usage,
    "file": gke.serve_filestore,
    "iamcredentials": lambda call: login.impersonate(call),
}
PORT, DIRECTORY = int(sys.argv[1]), Path(sys.argv[2])

calls: list[Json] = []
login = Login(DIRECTORY)


def log(service: str, action: str, target: str, status: int, error: str | None = None) -> None:
    calls.append(
        {"time": time.time(), "service": service, "action": action, "id": target, "status": status, "error": error}
    )


def serve_control(path: str, data: bytes) -> Any:
    if path == "calls":
        return calls
    if path == "resources":
        return {key: store.view(key) for key in sorted(store.entries)}
    if path == "reset":
        for state in (calls, store.entries, gke.clusters, compute.request_ids, operations.records, operations.running):
            state.clear()
        config.update(DEFAULTS)
    elif path == "config":
        settings = json.loads(data or "{}")
        for name in settings.keys() - DEFAULTS.keys():
            raise invalid(name, settings[name], "There is no such setting.")
        config.update(settings)
    else:
        raise ApiError(404, "notFound", f"There is no /_lab/{path}")
    return config


def serve_api(call: Call, authorization: str, data: bytes) -> tuple[int, str]:
    try:
        login.check(authorization)
        try:
            call.body = json.loads(data or "{}") or {}
            answer = SERVICES[call.service](call)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            traceback.print_exc()
            raise ApiError(400, "badRequest", f"The lab cannot make sense of this request: {error!r}") from error
        if dice.random() < config["error_rate"]:
            raise unavailable()
        status, reason = 200, None
    except ApiError as error:
        status, reason, answer = error.status, error.reason, error.body(call.service)
    log(call.service, call.action or call.method, call.target or call.path, status, reason)
    return status, json.dumps(answer).replace(f'"{store.ROOT}', f'"{store.ROOT.replace("v1", call.version)}')


def serve_login(path: str, headers: Message, data: bytes) -> tuple[int, Json | str]:
    if path == "/token":
        return login.exchange(dict(parse_qsl(data.decode())))
    if path == "/token/kubernetes":
        login.check(headers.get("Authorization", ""))
        return 200, login.for_kubernetes()
    if path.startswith("/computeMetadata/") and headers.get("Metadata-Flavor") != "Google":
        return 403, "Missing required header: Metadata-Flavor"
    return 200, login.metadata(path.removeprefix("/computeMetadata/v1"))


def serve(method: str, target: str, headers: Message, data: bytes) -> tuple[int, str]:
    if not target.startswith("/"):
        log("outside", method, target, 403)
        return 403, "The lab forwards nothing."
    url = urlsplit(target)
    path = unquote(url.path)
    if match := API.fullmatch(path):
        time.sleep(config["latency_ms"] / 1000)
    with operations.lock:
        operations.catch_up()
        if match:
            call = Call(method, match[1], match[2], match[3], dict(parse_qsl(url.query)), {})
            return serve_api(call, headers.get("Authorization", ""), data)
        try:
            if path.startswith("/_lab/"):
                return 200, json.dumps(serve_control(path.removeprefix("/_lab/"), data))
            status, answer = serve_login(path, headers, data)
        except ApiError as error:
            status, answer = error.status, error.body("")
        if not path.startswith("/_lab/"):
            log("login", method, path, status)
        return status, answer if isinstance(answer, str) else json.dumps(answer)


def serve_batch(headers: Message, data: bytes) -> str:
    """Several calls in one multipart request, as gcloud sends them."""
    answers = ""
    for part in email.message_from_string(f"Content-Type: {headers['Content-Type']}\n\n{data.decode()}").get_payload():
        line, _, rest = part.get_payload().partition("\n")
        method, target, _ = line.split()
        status, text = serve(method, target, headers, email.message_from_string(rest).get_payload().encode())
        answers += (
            f"--batch\r\nContent-Type: application/http\r\nContent-ID: <response-{part['Content-ID'][1:]}\r\n\r\n"
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nContent-Type: application/json\r\n\r\n{text}\r\n"
        )
    return answers + "--batch--\r\n"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        data = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            data += chunk
        return data

    def answer(self) -> None:
        if self.path.startswith("/batch/compute/"):
            status, text, media = 200, serve_batch(self.headers, self.read_body()), "multipart/mixed; boundary=batch"
        else:
            status, text = serve(self.command, self.path, self.headers, self.read_body())
            media = "application/json" if text.startswith(("{", "[")) else "text/plain"
        self.send_response(status)
        self.send_header("Content-Type", media)
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("Metadata-Flavor", "Google")
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = answer

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *where: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients hang up as they please
            super().handle_error(*where)


if (certificate := DIRECTORY / "certs/apiserver.crt").exists():  # new clusters point at the lab's Kubernetes
    endpoint = re.findall(r"server: https://(\S+)", (DIRECTORY / "kubeconfig").read_text())[0]
    DEFAULTS.update(cluster_endpoint=endpoint, cluster_ca=base64.b64encode(certificate.read_bytes()).decode())
    config.update(DEFAULTS)
server = Server(("127.0.0.1", PORT), Handler)
login.publish(f"http://127.0.0.1:{PORT}", DIRECTORY / "gcp")
server.serve_forever()
