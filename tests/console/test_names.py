"""The console shows a name that it has no words for as it is, such as `grant_mandate`."""

import re
from pathlib import Path
from typing import get_args

from adsteward_campaigns.accounts.differences import Differences
from adsteward_campaigns.platforms.types import Node
from adsteward_cli import wiring

MESSAGES = Path(__file__).parents[2] / "services/gateway/web/src/features/approvals/messages.ts"


def named(group):
    """In English. The compiler holds Chinese to the same keys."""
    return set(re.findall(r"(\w+): \"", re.search(rf" {group}: {{(.*?)}},", MESSAGES.read_text(), re.DOTALL)[1]))


def test_every_kind_of_change_has_a_title():
    kinds = {get_args(kind.model_fields["kind"].annotation)[0] for kind in wiring.CHANGE_KINDS}
    assert kinds - named("kinds") == {"adjust_budget"}  # which is approved as set_budget


def test_every_field_that_can_change_on_a_platform_has_a_label():
    old = Node("campaign", "1", None, "Old", "active")
    fields = {field for field, *_ in Differences("USD", {}, {})._fields(old, old)}
    assert "lifetime_budget" in fields
    assert fields <= named("fields")
