"""How tests are shared among processes, so that servers start once and all processes end together."""

from collections import Counter
from functools import partial

import pytest

KAFKA = "kafka"
SLOW_FIRST = ("tests/cluster/", "tests/faults/", "tests/cli/", "tests/console/", KAFKA)


def share_out(items):
    """A file stays in one process, but for its tests on Kafka. Slow groups go first, then those with most tests."""
    groups = {item: KAFKA if _needs_kafka(item) else item.nodeid.partition("::")[0] for item in items}
    sizes = Counter(groups.values())

    def turn(item):
        group = groups[item]
        return [not group.startswith(slow) for slow in SLOW_FIRST], -sizes[group], group

    for item, group in groups.items():
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=turn)


class StopKafka:
    """A plugin. Kafka and the product on it stop after their last test, since they use CPU time even when idle."""

    def __init__(self):
        self._stop = None

    def pytest_fixture_setup(self, fixturedef, request):
        if fixturedef.argname == "kafka_url":
            self._stop = partial(fixturedef.finish, request)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item, nextitem):
        yield
        if self._stop and nextitem and nextitem.path != item.path and not _needs_kafka(nextitem):
            self._stop()


def _needs_kafka(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    names = {*item.fixturenames, *(value for value in parameters if isinstance(value, str))}
    return bool(names & {"kafka_url", "cluster_product", KAFKA})
