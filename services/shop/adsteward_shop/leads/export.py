"""Leads as a CSV file in which no cell is a formula."""

import asyncio
import csv
import io
import re
import unicodedata
from collections.abc import AsyncIterator, Iterable

from adsteward.identity import Caller
from adsteward.money import Money
from adsteward.runtime import Runtime
from adsteward.schemas import PageRequest
from adsteward.text import Language
from adsteward_shop.leads.queries import list_leads
from adsteward_shop.leads.types import Lead, LeadFilter

AT_A_TIME = 200
COLUMNS = (
    "id", "created_at", "visit_date", "status", "value", "currency", "name", "phone", "email", "wechat", "language",
    "need", "budget", "message", "products", "notes", "campaign_id", "campaign_name", "ad_group_id", "creative_id",
    "device", "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "simulated",
)  # fmt: skip

# Where the list separator is a semicolon, a spreadsheet starts a cell after one, and after a line break in quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")


async def as_csv(runtime: Runtime, caller: Caller, wanted: LeadFilter, language: Language) -> AsyncIterator[str]:
    yield "\ufeff" + _written([COLUMNS])  # without the mark, Excel misreads Chinese
    cursor = None
    while True:
        page = await runtime.db.scan(list_leads, runtime.vault, caller, wanted, PageRequest(AT_A_TIME, cursor))
        yield await asyncio.to_thread(_written, (_cells(lead, caller, language) for lead in page.items))
        if not (cursor := page.next_cursor):
            return


def as_text(value: object) -> str:
    text = "" if value is None else str(value)
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return _FORMULA.sub(r"\1'", visible.strip())


def _cells(lead: Lead, caller: Caller, language: Language) -> list[str]:
    assert lead.private
    need, contact = lead.need, lead.private.contact
    cells = lead.utm | dict(lead) | dict(lead.private) | dict(contact)
    # As a number, it would lose a leading zero or show as 1.38E+10.
    cells |= {kind: f"'{detail}" for kind, detail in contact.ways.items() if detail.isdecimal()}
    cells |= {
        "created_at": caller.workspace.minute_of(lead.created_at),
        "need": need and need.label.to(language),
        "budget": None if need is None or need.budget is None else Money(need.budget, need.currency),
        "products": " | ".join(each.title for each in lead.products),
    }
    return [as_text(cells.get(name)) for name in COLUMNS]


def _written(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
