from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from adsteward.schemas import Body, Reply
from adsteward.text import Language, Name, Text

MOST_PRODUCTS = 12
MAX_MESSAGE, MAX_NOTES = 2_000, 10_000

Status = Literal["new", "contacted", "won", "lost"]
OPEN: tuple[Status, ...] = ("new", "contacted")
Device = Literal["mobile", "tablet", "desktop"]

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]
Passage = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


class LeadForm(Body):
    """It takes a name, consent, and one or more of `phone`, `email` and `wechat`."""

    name: Line
    phone: Line = ""
    email: Line = ""
    wechat: Line = ""
    message: Annotated[Passage, Field(max_length=MAX_MESSAGE)] = ""
    """What they are looking for, in their own words."""
    consent: bool
    """That the shop may keep these details, with the need and the products, and get in touch."""
    product_ids: Annotated[list[Name], Field(max_length=50)] = []
    """Those that they are asking about."""
    thread_id: Name | None = None
    """Their chat, from which come the products that were shown and their language."""


class Contact(Reply):
    name: str
    phone: str = ""
    email: str = ""
    wechat: str = ""

    @property
    def ways(self) -> dict[str, str]:
        return {kind: detail for kind, detail in self.model_dump(exclude={"name"}).items() if detail}


class Private(Reply):
    """What a viewer does not see. Free text is here, since it may hold contact details."""

    contact: Contact
    message: str = ""
    notes: str = ""


class LeadNeed(Reply):
    """The last that the assistant understood."""

    label: Text
    budget: Decimal | None
    currency: str


class LeadProduct(Reply):
    """As the catalog has it now."""

    id: str
    title: str
    price: Decimal | None
    price_varies: bool
    """Whether some variants cost more."""
    currency: str
    available: bool
    """False if it is sold out, or no longer listed."""


class Lead(Reply):
    id: str
    status: Status
    value: Decimal | None
    """What it was won for."""
    currency: str
    """Its campaign's, so that the value compares with the spend. With no campaign, the workspace's."""
    private: Private | None
    """Null for a viewer."""
    same_contact: list[str]
    """The latest other leads that give one of its contact details. Nothing proves that one person left them."""
    language: Language
    need: LeadNeed | None
    products: list[LeadProduct]
    campaign_id: str | None
    campaign_name: str | None
    ad_group_id: str | None
    creative_id: str | None
    utm: dict[str, str]
    device: Device | None
    visit_date: date
    """The workspace's day on which it counts."""
    created_at: datetime
    """When the buyer gave their consent."""
    updated_at: datetime
    simulated: bool


class LeadFilter(Body):
    status: Status | None = None
    campaign_id: Name | None = None
    start_date: date | None = None
    """Of the visit, as is `end_date`. Both are included."""
    end_date: date | None = None


class LeadChange(Body):
    """A field that is left out keeps its value."""

    status: Status | None = None
    value: Annotated[Decimal, Field(ge=0, lt=10**12, decimal_places=6)] | None = None
    """In the lead's currency. A won lead has one, and no other does."""
    notes: Annotated[Passage, Field(max_length=MAX_NOTES)] | None = None


class FollowUp(Reply):
    summary: str
    message: str
    """To send, in the buyer's language. The rest is in the reader's."""
    next_step: str
    risks: list[str]
    by_model: bool
    note: str | None = None
    """Why the model's version was not used."""
