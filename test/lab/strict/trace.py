"""With the setting `trace`: what each change created, and enough of its request to send it again."""

from moto.moto_api._internal import mock_random

from . import inventory
from .state import changes, config


def around(call, request, carry_out):
    if not config["trace"] or call.is_read:
        return carry_out()
    before = inventory.take()
    # The nth change always draws the same IDs, so a replay gets those of the run that it repeats.
    mock_random.seed(len(changes))
    response = carry_out()
    if response.status_code < 400:
        change = {"caller": call.caller, "service": call.service, "action": call.action}
        created = [id for id in inventory.take() if id not in before]
        changes.append(change | content_of(call, request) | {"created": created})
    return response


def content_of(call, request):
    if "Action" in call.params:
        return {"params": {name: value for name, value in call.params.items() if name != "Action"}}
    headers = {name: request.headers[name] for name in ("Content-Type", "X-Amz-Target") if name in request.headers}
    path, body = request.full_path.removesuffix("?"), request.get_data(as_text=True)
    return {"request": {"method": request.method, "path": path, "headers": headers, "body": body}}
