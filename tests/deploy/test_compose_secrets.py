"""The secrets' container, and the commands that read what it wrote, run as native processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import aiohttp
import pytest

from adsteward.errors import NotFound, Unavailable
from adsteward.files import Files
from adsteward.settings import Settings
from adsteward_cli.compose_secrets import write_secrets
from adsteward_cli.configuration import require_servers
from tests.support import servers
from tests.support.manifests import SETTINGS, compose_services, tool


class Volumes:
    def __init__(self, root):
        self.root, self.files, self.password = root, root / "files", root / "stores" / "password"
        for name in ("services", "stores", "grafana", "files"):
            (root / name).mkdir()

    def up(self, **given):
        write_secrets(self.root, self.files, given)
        return Settings()


@pytest.fixture
def volumes(tmp_path, monkeypatch):
    monkeypatch.setenv("ADSTEWARD_SECRETS_DIR", str(tmp_path / "services"))
    return Volumes(tmp_path)


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return compose_services(tmp_path_factory.mktemp("checkout"))


def test_the_first_start_needs_nothing_and_later_ones_change_nothing(volumes, services, monkeypatch):
    _, *arguments, _, _ = services["secrets"]["entrypoint"]
    printed = subprocess.check_output([sys.executable, *arguments, volumes.root, volumes.files])
    for name, value in services["gateway"]["environment"].items():
        if value and name != "ADSTEWARD_SECRETS_DIR":
            monkeypatch.setenv(name, value)
    first = Settings()
    require_servers(first)
    assert (first.files_url, printed) == ("s3://adsteward", b"")
    assert {path.name for path in volumes.root.glob("services/ADSTEWARD_*")} <= SETTINGS
    made = {first.secret_key.get_secret_value(), *(path.read_text() for path in volumes.root.glob("*/password"))}
    assert [len(secret) for secret in made] == [64, 64, 64]
    assert volumes.up() == first


def test_given_secrets_win_and_outlast_the_file_that_gave_them(volumes):
    settings = volumes.up(ADSTEWARD_SECRET_KEY="their-key", STORE_PASSWORD="p@ss/word")
    assert settings.secret_key.get_secret_value() == "their-key"
    urls = (settings.database_url, settings.clickhouse_url, settings.redis_url)
    assert {unquote(urlsplit(url).password) for url in urls} == {volumes.password.read_text()} == {"p@ss/word"}
    assert volumes.up() == settings


def test_a_replaced_secret_is_not_lost(volumes):
    generated = volumes.up().secret_key.get_secret_value()
    volumes.up(ADSTEWARD_SECRET_KEY="second")
    assert volumes.up(ADSTEWARD_SECRET_KEY="third").secret_key.get_secret_value() == "third"
    assert (volumes.root / "services/ADSTEWARD_SECRET_KEY.replaced").read_text().split() == [generated, "second"]


async def test_pictures_of_the_first_release_stay_where_they_are(volumes):
    await Files(Settings(files_url=f"file://{volumes.files}")).put("photos/w1/p1", b"a photo")
    files = Files(volumes.up())
    assert await files.get("photos/w1/p1") == b"a photo"
    await files.delete("photos/w1/p1")
    assert volumes.up().files_url == files.url


def test_the_operators_own_bucket_gets_none_of_our_keys(volumes, monkeypatch):
    volumes.up()
    monkeypatch.setenv("ADSTEWARD_FILES_URL", "s3://theirs")
    settings = volumes.up(ADSTEWARD_FILES_URL="s3://theirs")
    assert (settings.files_url, settings.files_endpoint, settings.files_secret_key) == ("s3://theirs", None, None)


@contextmanager
def natively(service, command, volumes, replacements):
    """Until it passes its own health check. `replacements` stand for the image's paths and ports."""

    def local(words):
        for old, new in {"/secrets/password": volumes.password, **replacements}.items():
            words = [word.replace(old, str(new)) for word in words]
        return words

    def check():
        if subprocess.run(["sh", "-c", *local(service["healthcheck"]["test"][1:])], capture_output=True).returncode:
            time.sleep(0.4)  # each check starts several processes
            raise ConnectionError

    started = ["env", *(f"{name}={value}" for name, value in service.get("environment", {}).items()), *local(command)]
    with servers.Server("", started, volumes.root, check, signal.SIGKILL):
        yield


def test_redis_wants_the_generated_password(volumes, services):
    volumes.up(STORE_PASSWORD="two words $HOME")
    port, redis = servers.free_port(), services["redis"]
    replacements = {
        "docker-entrypoint.sh redis-server": f"{tool('redis-server')} --bind 127.0.0.1 --port {port}",
        "redis-cli": f"redis-cli -p {port}",
    }
    with natively(redis, redis["command"], volumes, replacements):
        assert b"NOAUTH" in subprocess.run(["redis-cli", "-p", str(port), "ping"], capture_output=True).stdout


async def test_the_file_store_works_on_the_object_storage_and_only_with_its_key(volumes, services):
    volumes.up()
    ports = {
        f"{part}.port{kind}": servers.free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    weed = f"{tool('weed')} server -dir=. -volume.max=0 -master.volumeSizeLimitMB=1024"  # as the image's script does
    replacements = {
        ":8888": f":{ports['filer.port']}",
        ":9333": f":{ports['master.port']}",
        ":8333": f":{ports['s3.port']}",
        "0.0.0.0": "127.0.0.1",
        "/entrypoint.sh server": " ".join([weed, *(f"-{name}={port}" for name, port in ports.items())]),
    }
    endpoint, picture = f"http://127.0.0.1:{ports['s3.port']}", os.urandom(9 * 2**20)
    with natively(services["storage"], services["storage"]["entrypoint"], volumes, replacements):
        files = Files(Settings(files_endpoint=endpoint))
        await files.ping()
        await files.put("photos/w1/p1", picture)
        assert await files.get("photos/w1/p1") == picture
        with pytest.raises(Unavailable):
            await Files(Settings(files_endpoint=endpoint, files_secret_key="wrong")).get("photos/w1/p1")
        async with aiohttp.request("GET", f"{endpoint}/adsteward/photos/w1/p1") as unsigned:
            assert unsigned.status == 403
        await files.delete("photos/w1/p1", "photos/w1/never")
        with pytest.raises(NotFound):
            await files.get("photos/w1/p1")
