"""A service account, its token endpoint and the metadata server. Every login yields the same token."""

import base64
import json
import secrets
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from .common import PROJECT, ApiError, Call, Json, not_found, project_number

EMAIL = f"lab@{PROJECT}.iam.gserviceaccount.com"
REFRESH_TOKEN = "lab"


class Login:
    def __init__(self, directory: Path) -> None:
        self.key = rsa.generate_private_key(65537, 2048)
        # Sharing the token of the lab's API server lets a login reach a GKE cluster that points there.
        kube = directory / "tokens.csv"
        self.token = kube.read_text().split(",")[0] if kube.exists() else secrets.token_hex(16)

    def publish(self, url: str, directory: Path) -> None:
        pem = self.key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        account = {"type": "service_account", "project_id": PROJECT, "client_email": EMAIL, "client_id": "1"}
        account |= {"private_key_id": "lab", "private_key": pem.decode(), "token_uri": f"{url}/token"}
        (directory / "key.json").write_text(json.dumps(account, indent=2))
        (directory / "token").write_text(self.token)

    def signed(self, jwt: str) -> bool:
        try:
            header, claims, signature = jwt.split(".")
            message = f"{header}.{claims}".encode()
            signature = base64.urlsafe_b64decode(signature + "==")
            self.key.public_key().verify(signature, message, padding.PKCS1v15(), hashes.SHA256())
            claims = json.loads(base64.urlsafe_b64decode(claims + "=="))
            return claims["iss"] == EMAIL and claims["iat"] - 300 < time.time() < claims["exp"] <= claims["iat"] + 3900
        except (InvalidSignature, KeyError, TypeError, ValueError):
            return False

    def check(self, authorization: str) -> None:
        scheme, _, token = authorization.partition(" ")
        if scheme != "Bearer" or not (token.partition("~")[0] == self.token or self.signed(token)):
            message = "Request had invalid authentication credentials. Expected OAuth 2 access token."
            raise ApiError(401, "authError", message)

    def granted(self) -> Json:
        return {"access_token": self.token, "expires_in": 3599, "token_type": "Bearer"}

    def exchange(self, form: dict[str, str]) -> tuple[int, Json]:
        grant = form.get("grant_type")
        if grant == "urn:ietf:params:oauth:grant-type:jwt-bearer" and self.signed(form.get("assertion", "")):
            return 200, self.granted()
        if grant == "refresh_token" and form.get("refresh_token") == REFRESH_TOKEN:
            # Each is new, so that a test can end one. The API server takes only the plain token.
            return 200, self.granted() | {"access_token": f"{self.token}~{secrets.token_hex(4)}"}
        return 400, {"error": "invalid_grant", "error_description": "Invalid JWT or refresh token."}

    def impersonate(self, call: Call) -> Json:
        if not call.path.endswith(":generateAccessToken"):
            raise call.unknown()
        call.admit("iam.serviceAccounts.getAccessToken", call.path)
        return self.for_kubernetes()

    def for_kubernetes(self) -> Json:
        """What the token-url of gce.conf answers."""
        return {"accessToken": self.token, "expireTime": (datetime.now(UTC) + timedelta(hours=1)).isoformat()}

    def metadata(self, path: str) -> Json | str:
        known: dict[str, Json | str] = {
            "": "computeMetadata/",
            "project/project-id": PROJECT,
            "project/numeric-project-id": project_number(PROJECT),
            "universe/universe-domain": "googleapis.com",
            "instance/zone": f"projects/{project_number(PROJECT)}/zones/us-central1-a",
            "instance/hostname": f"control-plane.c.{PROJECT}.internal",
            "instance/service-accounts/default": {"email": EMAIL, "aliases": ["default"], "scopes": []},
            "instance/service-accounts/default/email": EMAIL,
            "instance/service-accounts/default/token": self.granted(),
        }
        if (path := path.replace(EMAIL, "default").strip("/")) not in known:
            raise not_found(path)
        return known[path]
