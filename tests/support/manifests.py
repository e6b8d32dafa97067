"""The compose file and the Helm chart, as their own tools read them."""

import json
import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import yaml

from adsteward.settings import Settings
from tests.support.servers import CACHE, unavailable

ROOT = Path(__file__).parents[2]
RELEASE = version("adsteward")
SETTINGS = {f"ADSTEWARD_{name.upper()}" for name in Settings.model_fields}


def tool(name):
    """From where .ci/run installs it, or the PATH."""
    path = os.pathsep.join([str(CACHE / "deploy-tools" / "bin"), os.environ["PATH"]])
    return shutil.which(name, path=path) or unavailable(f"{name} is not installed")


def compose_services(folder, dot_env=None):
    """`folder` stands for the checkout, so that a developer's own .env is not read."""
    if dot_env:
        (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in dot_env.items()))
    command = [tool("docker-compose"), "-f", ROOT / "docker-compose.yml", "--project-directory", folder]
    done = subprocess.run([*command, "config", "--format=json"], capture_output=True, text=True, env={}, check=True)
    assert not done.stderr
    return json.loads(done.stdout.replace("$$", "$"))["services"]


def helm_template(*options):
    command = [tool("helm"), "template", "ads", ROOT / "deploy/helm/adsteward", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return [each for each in yaml.load_all(done.stdout, yaml.CSafeLoader) if each]
