"""The lab's settings, and what it remembers beside moto."""

import random
import time

ACCOUNT = "123456789012"
DEFAULTS = {
    "latency_ms": 0,  # added to every call
    "eni_linger_s": 2,  # how long a deleted load balancer's interfaces stay
    "deleting_s": 0.5,  # how long an instance shuts down, a volume is deleting, a freed target group counts as in use
    "page_size": 1000,  # most items in a page
    "rate_limits": False,  # throttle at the rates that AWS documents
    "deny": [],  # actions answered with an authorization error, as Action or service:Action
    "allow": None,  # if set, the only actions allowed, as an IAM policy lists them
    "deny_regions": [],  # regions in which every call is denied
    "expired_keys": [],  # access keys whose session has ended
    "throttle_rate": 0,  # share of calls answered with a throttling error
    "error_rate": 0,  # share of calls that take effect and then answer 500
    "drop_rate": 0,  # share of calls that take effect and then lose their connection
    "hang_rate": 0,  # share of calls that take effect and are never answered
    "stale_rate": 0,  # share of reads that get the answer which the same request got before
    "stale_s": 5,  # how old such an answer may be
    "fault_actions": None,  # if set, the only actions that the five shares above apply to
    "seed": 1,  # of the dice that pick those calls
    "trace": False,  # keep every change with what it created, and draw IDs that a replay draws again
}

config = dict(DEFAULTS)
calls = []
changes = []  # see trace.py
balancer_interfaces = {}  # (region, ARN or classic name) -> interfaces
busy_target_groups = set()  # ARNs
operated = set()  # IDs of what EKS Auto Mode manages
buckets = {}  # name -> (tokens, when)
answers = {}  # request -> (when, response)
later_pages = {}  # token -> what is left of a listing
agenda = []  # (when, function)
dice = random.Random(config["seed"])


def configure(settings):
    config.update(settings)
    if "seed" in settings:
        dice.seed(settings["seed"])


def reset():
    for memory in (calls, balancer_interfaces, busy_target_groups, operated, buckets, answers, later_pages, agenda):
        memory.clear()
    changes.clear()
    configure(DEFAULTS)


def later(setting, function):
    """Runs the function at the first call that comes once the setting's seconds have passed."""
    agenda.append((time.monotonic() + config[setting], function))


def catch_up():
    now = time.monotonic()
    due = [function for when, function in agenda if when <= now]
    agenda[:] = [entry for entry in agenda if entry[0] > now]
    for function in due:
        function()


def page_size(call, asked):
    return asked if call.is_fixture else min(asked, config["page_size"])
