import re
import tomllib
from pathlib import Path

import pytest

from adsteward_cli.wiring import SERVICES
from tests.support.manifests import RELEASE, ROOT, SETTINGS, compose_services

ONE_SHOT = {"secrets", "migrate"}
STORES = {"postgres", "redis", "kafka", "clickhouse", "qdrant", "storage"}
WATCHERS = {"otel-collector", "jaeger", "prometheus", "grafana"}
DOCKERFILE = (ROOT / "Dockerfile").read_text()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return tmp_path_factory.mktemp("checkout")


@pytest.fixture(scope="module")
def services(checkout):
    """With no .env and no variable."""
    return compose_services(checkout)


def mounts(service, kind):
    return {each["source"]: each["target"] for each in service.get("volumes", []) if each["type"] == kind}


def awaited(services, name):
    direct = services[name].get("depends_on", {})
    assert all(each["condition"] != "service_started" for each in direct.values())
    return set(direct).union(*(awaited(services, each) for each in direct))


def test_every_service_runs_this_release_after_the_stores(services):
    assert services.keys() == {*SERVICES, *ONE_SHOT, *STORES, *WATCHERS}
    for name in SERVICES:
        assert (services[name]["image"], services[name]["command"]) == (f"adsteward:{RELEASE}", [name])
        assert awaited(services, name) == STORES | ONE_SHOT
    assert services["secrets"]["image"] == f"adsteward:{RELEASE}"
    assert "build" in services["secrets"]


def test_only_the_front_doors_are_published_and_only_on_loopback(services):
    published = {
        (name, port["host_ip"], port["published"]) for name, each in services.items() for port in each.get("ports", [])
    }
    doors = {"gateway": "8081", "approval": "8082", "grafana": "8083"}
    assert published == {(name, "127.0.0.1", port) for name, port in doors.items()}


def test_every_image_is_pinned(services):
    dockerfiles = DOCKERFILE + (ROOT / "deploy/compose/otel-collector.Dockerfile").read_text()
    for image in [*(each["image"] for each in services.values()), *re.findall(r"^FROM (\S+)", dockerfiles, re.M)]:
        # The releases of these two have only two numbers.
        assert re.search(r":v?\d+\.\d+\.\d+|^(postgres|chrislusf/seaweedfs):\d+\.\d+", image), image


def test_the_image_is_built_from_the_packages_sources_alone_on_the_python_of_the_lock():
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project, wheel = pyproject["project"], pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]
    sources = {path.partition("/")[0] for path in [*wheel["packages"], *wheel["force-include"], project["readme"]]}
    first, *rules = re.findall(r"^[^#\n]+", (ROOT / ".dockerignore").read_text(), re.M)
    let_in = {rule[1:] for rule in rules if rule.startswith("!")}
    assert (first, let_in) == ("*", sources | {"LICENSE", "hatch_build.py", "pyproject.toml", "requirements.lock"})
    assert set(re.findall(r"^FROM python:(\d+\.\d+)", DOCKERFILE, re.M)) == {project["requires-python"].lstrip(">=")}


def test_whatever_keeps_running_is_checked_and_restarted(services):
    for name in STORES | WATCHERS:
        assert services[name]["healthcheck"]["test"][0] in ("CMD", "CMD-SHELL")
    assert "HEALTHCHECK" in DOCKERFILE
    assert not any("healthcheck" in services[name] for name in SERVICES)
    assert {name for name, each in services.items() if each.get("restart") != "unless-stopped"} == ONE_SHOT


def test_the_product_runs_without_privileges(services):
    assert re.findall(r"^USER (.+)", DOCKERFILE, re.M) == ["10001"]
    for name in {*SERVICES, *ONE_SHOT}:
        assert "user" not in services[name]
        assert services[name]["cap_drop"] == ["ALL"]


def test_every_variable_is_a_setting(services):
    names = {name for each in services.values() for name in each.get("environment", {})}
    assert {name for name in names if name.startswith("ADSTEWARD_")} <= SETTINGS


def test_a_secret_reaches_only_its_readers_and_after_it_is_written(services):
    readers = {
        "service-secrets": {*SERVICES, "migrate"},
        "store-secrets": STORES - {"kafka"},
        "grafana-secrets": {"grafana"},
    }
    for volume, expected in readers.items():
        assert {name for name, each in services.items() if volume in mounts(each, "volume")} == {"secrets", *expected}
        assert mounts(services["secrets"], "volume")[volume] in DOCKERFILE  # else it would belong to root
        assert all("secrets" in awaited(services, name) for name in expected)


def test_every_mounted_file_exists(services, checkout):
    sources = [source for each in services.values() for source in mounts(each, "bind")]
    assert sources
    assert [source for source in sources if not (ROOT / Path(source).relative_to(checkout)).exists()] == []


def test_an_installation_of_the_first_release_keeps_its_volumes_and_its_settings(tmp_path):
    secrets = {"ADSTEWARD_SECRET_KEY": "their-key", "STORE_PASSWORD": "their-password"}
    settings = {"ADSTEWARD_LLM_MODEL": "theirs", "ADSTEWARD_TRACE_DAYS": "7", "OTEL_EXPORTER_OTLP_ENDPOINT": ""}
    services = compose_services(tmp_path, secrets | settings)
    assert secrets.items() <= services["secrets"]["environment"].items()
    assert settings.items() <= services["planner"]["environment"].items()
    paths = {
        "postgres": "/var/lib/postgresql/data",
        "redis": "/data",
        "kafka": "/var/lib/kafka/data",
        "clickhouse": "/var/lib/clickhouse",
        "qdrant": "/qdrant/storage",
    }
    assert {name: mounts(services[name], "volume")[name] for name in paths} == paths
    assert {mounts(services[name], "volume")["files"] for name in [*SERVICES, "secrets"]} == {
        "/var/lib/adsteward/files"
    }
