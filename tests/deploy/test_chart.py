from contextlib import suppress

import pytest

from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.settings import Settings
from adsteward.web import API_PREFIX
from adsteward_approval.oa.webhook import CALLBACK_PATH
from adsteward_cli.wiring import SERVICES
from tests.support.api import eventually
from tests.support.manifests import RELEASE, ROOT, SETTINGS, helm_template

LEAST = ("--set", "image.repository=example.com/ads,publicUrl=https://ads.example.com,kafka.brokers={kafka:9092}")


@pytest.fixture(scope="module")
def least():
    return helm_template(*LEAST)


@pytest.fixture(scope="module")
def example():
    return helm_template("--values", ROOT / "deploy/helm/example-values.yaml")


@pytest.fixture(params=["least", "example"])
def chart(request):
    return request.getfixturevalue(request.param)


def of_kind(chart, *kinds):
    return {each["metadata"]["labels"]["app.kubernetes.io/component"]: each for each in chart if each["kind"] in kinds}


def pods(chart, *kinds):
    return {name: each["spec"]["template"]["spec"] for name, each in of_kind(chart, *kinds).items()}


def lag_triggers(chart):
    scalers = of_kind(chart, "ScaledObject").items()
    return [(name, trigger) for name, each in scalers for trigger in each["spec"]["triggers"][1:]]


def test_every_service_has_probes_and_a_disruption_budget(chart):
    assert pods(chart, "Deployment").keys() == of_kind(chart, "PodDisruptionBudget").keys() == set(SERVICES)
    for name, pod in pods(chart, "Deployment").items():
        [container] = pod["containers"]
        assert container["args"] == [name]
        paths = [container[f"{kind}Probe"]["httpGet"]["path"] for kind in ("startup", "liveness", "readiness")]
        assert paths == ["/healthz", "/healthz", "/readyz"]
    assert not any("_" in each["metadata"]["name"] for each in chart)


def test_every_pod_is_pinned_limited_and_without_privileges(chart):
    for pod in pods(chart, "Deployment", "Job").values():
        [container] = pod["containers"]
        assert container["image"].endswith(f":{RELEASE}")
        assert container["resources"]["requests"].keys() == {"cpu", "memory"}
        assert container["resources"]["limits"]["memory"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert container["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        }
        assert {each["name"] for each in container["volumeMounts"]} == {each["name"] for each in pod["volumes"]}


def test_every_variable_is_a_setting_and_no_secret_is_in_the_chart(chart):
    for pod in pods(chart, "Deployment", "Job").values():
        names = {each["name"] for each in pod["containers"][0]["env"]}
        assert {name for name in names if name.startswith("ADSTEWARD_")} <= SETTINGS
    assert not of_kind(chart, "Secret")


def test_a_secret_is_read_as_kubernetes_mounts_it(tmp_path, monkeypatch):
    (tmp_path / "..2027_01_01").mkdir()
    (tmp_path / "..data").symlink_to("..2027_01_01")
    (tmp_path / "..data/ADSTEWARD_SECRET_KEY").write_text("the-key\n")
    (tmp_path / "ADSTEWARD_SECRET_KEY").symlink_to("..data/ADSTEWARD_SECRET_KEY")
    monkeypatch.setenv("ADSTEWARD_SECRETS_DIR", str(tmp_path))
    assert Settings().secret_key.get_secret_value() == "the-key"


def test_the_migration_runs_before_an_install_or_an_upgrade(chart):
    [job] = of_kind(chart, "Job").values()
    assert job["metadata"]["annotations"]["helm.sh/hook"] == "pre-install,pre-upgrade"
    assert pods(chart, "Job")["migrate"]["containers"][0]["command"] == ["adsteward", "migrate"]


def test_by_default_nothing_is_exposed_and_no_operator_is_needed(least):
    assert {each["kind"] for each in least} == {"Deployment", "PodDisruptionBudget", "Service", "Job"}
    assert not any("type" in each["spec"] for each in of_kind(least, "Service").values())


def test_the_ingress_reaches_only_the_front_doors(example):
    doors = {name: each["metadata"]["name"] for name, each in of_kind(example, "Service").items()}
    assert doors.keys() == {"gateway", "approval"}
    rules = of_kind(example, "Ingress")["ingress"]["spec"]["rules"]
    assert [
        (rule["host"], path["path"], path["backend"]["service"]["name"])
        for rule in rules
        for path in rule["http"]["paths"]
    ] == [
        ("ads.example.com", "/", doors["gateway"]),
        ("ads-callbacks.example.com", API_PREFIX + CALLBACK_PATH.removesuffix("/{workspace_id}"), doors["approval"]),
    ]


def test_keda_owns_the_replicas_and_signs_in_as_the_services_do(example):
    deployments = of_kind(example, "Deployment")
    for name, scaler in of_kind(example, "ScaledObject").items():
        assert scaler["spec"]["scaleTargetRef"]["name"] == deployments.pop(name)["metadata"]["name"]
    assert not deployments
    assert not any("replicas" in each["spec"] for each in of_kind(example, "Deployment").values())
    [credentials] = of_kind(example, "TriggerAuthentication").values()
    parameters = [each["parameter"] for each in credentials["spec"]["secretTargetRef"]]
    assert parameters == ["username", "password", "ca", "cert", "key"]
    for service, trigger in lag_triggers(example):
        assert trigger["authenticationRef"]["name"] == credentials["metadata"]["name"]
        assert (trigger["metadata"]["tls"], trigger["metadata"]["sasl"]) == ("enable", "scram_sha512")
        assert trigger["metadata"]["lagThreshold"] == ("100" if service == "performance" else "20")


async def test_keda_watches_exactly_the_groups_that_the_services_join(example, cluster_product):
    """If this fails, bring deploy/helm/adsteward/consumers.yaml up to date."""
    watched = set()
    for service, trigger in lag_triggers(example):
        watched.add(group := trigger["metadata"]["consumerGroup"])
        assert group.startswith(f"{trigger['metadata']['topic']}.{service}")

    async with KafkaCluster(cluster_product.runtime.settings).admin() as admin:

        async def joined():
            return {group for group, *_ in await admin.list_consumer_groups() if group.startswith("adsteward.")}

        async def all_have_joined():
            return await joined() >= watched

        with suppress(TimeoutError):  # the comparison says more
            await eventually(all_have_joined)
        assert await joined() == watched


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("publicUrl=", "Set publicUrl"),
        ("ingress.enabled=true", "Set trustedProxies"),
        ("kafka.tls.caSecret=ca", "kafka.tls.enabled"),
        ("services.planer.replicas=2", "planer"),
    ],
)
def test_a_mistake_in_the_values_is_named(mistake, advice):
    with pytest.raises(ValueError, match=advice):
        helm_template(*LEAST, "--set", mistake)
