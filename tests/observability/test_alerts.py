"""Each rule fires on trouble and not on what comes close to it, by Prometheus's own engine."""

import re
from collections import ChainMap
from itertools import zip_longest

import yaml

from adsteward_cli.wiring import SERVICES
from tests.support.monitors import PROVISIONED, alert_rules, evaluate, promtool

MINUTES = 30


def level(value):
    return f"{value}+0x{MINUTES}"


def per_minute(count):
    return f"0+{count}x{MINUTES}"


def lately(value):
    """For the last minute only."""
    return f"0+0x{MINUTES - 2} {value} {value}"


def share(metric, bad, good, bad_rate, good_rate):
    return {f"{metric}{{{bad}}}": per_minute(bad_rate), f"{metric}{{{good}}}": per_minute(good_rate)}


def outcomes(metric, subject, errors, others):
    return share(f"adsteward_{metric}_total", f'{subject},outcome="error"', f'{subject},outcome="x"', errors, others)


def requests(failed, others):
    return share("adsteward_http_requests_total", 'status="500"', 'status="404"', failed, others)


def first_tokens(quick):
    """Of 100 a minute, those within 20 seconds."""
    counts = {"10.0": quick, "20.0": quick, "30.0": 100, "+Inf": 100}
    return {f'adsteward_turn_first_token_seconds_bucket{{le="{le}"}}': per_minute(n) for le, n in counts.items()}


def process(metric, values, instance="a"):
    own = 'adsteward_service_up{name="a service",job="adsteward",instance="a"}'
    return {own: level(1), f'{metric}{{job="adsteward",instance="{instance}"}}': values}


def services(**changed):
    return {f'adsteward_service_up{{name="{name}"}}': changed.get(name, level(1)) for name in SERVICES}


def replicas(metric, *values):
    return {f'adsteward_{metric}{{instance="{number}"}}': each for number, each in enumerate(values)}


def refusals(reason, values):
    return {f'adsteward_refusals_total{{reason="{reason}"}}': values}


def approvals(status, values):
    return {f'adsteward_approvals{{status="{status}"}}': values}


def changes(status, values):
    return {f'adsteward_changes_total{{status="{status}"}}': values}


# What must fire it, and then what must not.
CASES = {
    "ServiceDown": [services(planner="1+0x20 stale"), services(), services(planner=f"1+0x{MINUTES - 2} stale")],
    "StoreUnreadable": [replicas("reading_ok", level(0)), replicas("reading_ok", level(0), level(1))],
    "RequestsFailing": [requests(5, 95), requests(10, 990), requests(0.5, 1)],
    "Overloaded": [
        refusals("planner_busy", per_minute(1)),
        refusals("rate_limit", per_minute(100)),
        refusals("overloaded", lately(500)),
    ],
    "MemoryHigh": [
        process("process_resident_memory_bytes", level(3 * 2**30)),
        process("process_resident_memory_bytes", level(2**30)),
        process("process_resident_memory_bytes", level(3 * 2**30), instance="another program"),
    ],
    "Restarting": [
        process("process_start_time_seconds", "1+0x9 2+0x9 3+0x5 4+0x4"),
        process("process_start_time_seconds", lately(2)),
    ],
    "ConsumerLagging": [
        replicas("consumer_lag_messages", level(150)),
        replicas("consumer_lag_messages", level(60), level(60)),
        replicas("consumer_lag_messages", lately(5000)),
    ],
    "OutboxStuck": [replicas("outbox_oldest_seconds", per_minute(60)), replicas("outbox_oldest_seconds", level(2))],
    "DeadLetters": [replicas("dead_letters", lately(1)), replicas("dead_letters", "1+0x20 stale")],
    "TurnsFailing": [outcomes("turns", 'agent="ads"', *rates) for rates in [(2, 8), (5, 95), (0.2, 0)]],
    "AnswersSlow": [first_tokens(80), first_tokens(95)],
    "ModelFailing": [outcomes("model_calls", 'model="m"', *rates) for rates in [(3, 7), (1, 9), (0.2, 0)]],
    "ToolFailing": [outcomes("tool_calls", 'tool="t"', *rates) for rates in [(3, 7), (1, 9), (0.2, 0)]],
    "ApprovalWaiting": [replicas("approval_oldest_pending_seconds", level(hours * 3600)) for hours in (25, 23)],
    "ChangeNotExecuted": [replicas("change_oldest_unexecuted_seconds", level(seconds)) for seconds in (700, 500)],
    "ChangeOutcomeUnknown": [
        approvals("unknown", level(1)),
        approvals("unknown", lately(1)),
        approvals("pending", level(1)),
    ],
    "ChangesFailing": [changes("failed", lately(3)), changes("failed", lately(1)), changes("rejected", lately(9))],
}


def listed(series):
    return [{"series": name, "values": values} for name, values in series.items()]


def test_each_rule_fires_on_trouble_only(tmp_path):
    """All the troubles run together, and then the near misses, since each of promtool's tests opens a database."""
    assert {f"Adsteward{name}" for name in (*CASES, "ModelCostJumped")} == alert_rules().keys()
    troubles, *near_misses = zip_longest(*CASES.values(), fillvalue={})

    def firing(cases, names):
        check = {
            "expr": 'group by (alertname) (ALERTS{alertstate="firing"})',
            "eval_time": f"{MINUTES}m",
            "exp_samples": [{"labels": f'{{alertname="Adsteward{name}"}}', "value": 1} for name in names],
        }
        return {"interval": "1m", "input_series": listed(ChainMap(*cases)), "promql_expr_test": [check]}

    tests = [firing(troubles, CASES), *(firing(cases, []) for cases in near_misses)]
    evaluate(tmp_path, tests, [PROVISIONED / "alerts.yml"])


def test_a_jump_in_cost_fires_and_a_steady_or_small_cost_does_not(tmp_path):
    days = {"JUMP": "0+1x144 144+20x6", "STEADY": "0+20x150", "SMALL": "0+0x144 0+1x6"}
    series = {f'adsteward_model_cost_total{{currency="{name}"}}': values for name, values in days.items()}
    check = {
        "expr": f"group by (currency) ({alert_rules()['AdstewardModelCostJumped']['expr']})",
        "eval_time": "25h",
        "exp_samples": [{"labels": '{currency="JUMP"}', "value": 1}],
    }
    evaluate(tmp_path, [{"interval": "10m", "input_series": listed(series), "promql_expr_test": [check]}])


def test_prometheus_takes_its_file_and_watches_every_service():
    promtool("check", "config", PROVISIONED / "prometheus.yml")
    [job] = yaml.safe_load((PROVISIONED / "prometheus.yml").read_text())["scrape_configs"]
    assert set(job["dns_sd_configs"][0]["names"]) == set(SERVICES)
    assert set(re.findall(r'name="(\w+)"', alert_rules()["AdstewardServiceDown"]["expr"])) == set(SERVICES)


def test_the_manual_says_what_to_do_about_each_alert():
    manual = (PROVISIONED.parents[1] / "docs/observability.md").read_text()
    assert set(re.findall(r"^\| `(Adsteward\w+)`", manual, re.MULTILINE)) == alert_rules().keys()
