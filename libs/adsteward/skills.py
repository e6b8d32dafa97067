"""Skills: know-how in the Agent Skills format, a folder with a `SKILL.md` for each."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from adsteward.errors import Invalid
from adsteward.text import Text

MAX_DESCRIPTION = 1024

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.DOTALL)
_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    """When to use it. Only this is in the prompt until the skill is loaded."""
    instructions: str
    description_zh: str = ""

    @property
    def summary(self) -> Text:
        """For people. A model always reads `description`, with its cues."""
        what = self.description.partition(" Use for ")[0]
        return Text(what, self.description_zh or what)


def load_skills(*folders: Path) -> dict[str, Skill]:
    """A skill in a later folder replaces one of the same name in an earlier one."""
    skills = (_read(path) for folder in folders for path in sorted(folder.glob("*/SKILL.md")))
    return {skill.name: skill for skill in skills}


def _read(path: Path) -> Skill:
    try:
        return _parse(path.read_text("utf-8-sig"))
    except (ValueError, yaml.YAMLError) as error:
        raise Invalid(f"{path} is not a valid skill: {error}", f"{path} 不是有效的技能文件：{error}") from None


def _parse(text: str) -> Skill:
    if not (parts := _FRONT_MATTER.fullmatch(text)) or not isinstance(fields := yaml.safe_load(parts[1]), dict):
        raise ValueError("it must open with YAML front matter between two lines of ---")
    name, description = fields.get("name"), fields.get("description")
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ValueError("`name` must be up to 64 lower-case letters, digits and single hyphens")
    if not isinstance(description, str) or not 0 < len(description.strip()) <= MAX_DESCRIPTION:
        raise ValueError(f"`description` must have 1 to {MAX_DESCRIPTION} characters")
    metadata = fields.get("metadata")
    in_chinese = str(metadata.get("description-zh") or "") if isinstance(metadata, dict) else ""
    return Skill(name, " ".join(description.split()), parts[2].strip(), " ".join(in_chinese.split())[:MAX_DESCRIPTION])
