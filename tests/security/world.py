"""A product behind a fence, with a workspace that holds one of everything. Each thing has a canary in its text."""

import json
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from aiohttp import FormData
from sqlalchemy import insert

from adsteward.agent.views import OfferRow, Offers
from adsteward.identity import Role
from adsteward.models.chat import Completion
from adsteward_gateway import credentials
from adsteward_gateway.accounts import create_user, update_user
from adsteward_gateway.auth import SESSION_COOKIE
from adsteward_gateway.tables import members
from adsteward_shop.storefront.tickets import with_tickets
from adsteward_traces.types import AD_AGENT
from tests.operations import letters
from tests.security.fence import fenced
from tests.support import accounts, bidding, catalog, channels, datasets, leads, mandates
from tests.support.api import Client, create, eventually, new_id, set_budget, set_status
from tests.support.office import run_office
from tests.support.painter import run_painter
from tests.support.pictures import picture, run_picture_site, upload_photo
from tests.support.platforms import mock_of
from tests.support.product import run_product
from tests.support.shop import open_shop
from tests.support.traces import turn_id

PUBLIC, STAFF, PRIVATE, SHOPPERS = "Zqpublic", "Zqstaff", "Zqprivate", "Zqshopper"
"""What the shop shows to all, what members share, what is one member's, and what is one visitor's."""
REVENUE = ("86421.37", "86,421.37")
"""The canary of the performance data."""

PASSWORD = "correct horse battery"
REPORT = "Day,Campaign,Cost (USD),Clicks\n2026-03-02,{},10,3\n"
ORDERS = "Name,Created at,Financial Status,Currency,Total\n#1,2026-06-01 12:00:00 +0000,paid,USD,100\n"
PRICES = "marketplace,title,price,link\nAmazon,Rain Jacket,80,https://shop.example/1\n"


class Agreeable:
    """A model whose one answer fits a chat, a photo's reading and a product's copy."""

    name = "agreeable"

    async def complete(self, messages, tools, listener):
        seen = {"subject": "Jacket", "appearance": "Green.", "attributes": {}, "facts": []}
        return Completion(json.dumps(seen | {"title": "Jacket", "summary": "Dry.", "detail": "Dry.", "tags": []}))


@dataclass
class World:
    product: object
    ports: set
    ids: dict = field(default_factory=dict)
    """By the names that routes give them."""

    async def furnish(self, stack):
        product = self.product
        self.office = await stack.enter_async_context(run_office())
        self.robot = await stack.enter_async_context(channels.run_robot())
        self.robot.exceeds = lambda count, seconds: False  # a test message may come right after a notice
        self.platform = await stack.enter_async_context(mock_of("meta"))
        site, _ = await stack.enter_async_context(run_picture_site())
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        painter = await stack.enter_async_context(run_painter(product, patch))
        origins = (product.origin, self.office.origin, self.robot.origin, self.platform.origin, site)
        self.ports |= {painter.port, *(urlsplit(origin).port for origin in origins)}

        email = f"{STAFF}.{new_id()}@example.com".lower()
        self.owner = await product.workspace(email=email)
        self.person = await product.session(self.owner)
        self.tokens = {}
        for role in Role:
            token = await self.person.post("/tokens", {"name": PRIVATE, "role": role})
            self.tokens[role] = Client(product.origin, token["token"], self.owner.workspace_id)
        self.ids |= {"email": email, "workspace_id": self.owner.workspace_id, "outside_url": f"{site}/a.jpg"}
        for part in (
            self._team,
            self._ads,
            self._figures,
            self._shop,
            self._studio,
            self.make_private_things,
            self._approvals,
        ):
            await part()
        for role in ("chat", "cheap", "vision"):
            product.runtime.models.use(role, Agreeable())
        self.ids["look_id"] = (await self.visitor.upload("/looks", "a.jpg", picture())).ok()["photo_id"]
        async for stream in product.runtime.redis.scan_iter("run:*"):  # a deep run outlasts their ten minutes
            await product.runtime.redis.persist(stream)
        self.ids["price_api"] = f"{site}/prices?q={{query}}"

    async def start_again(self):
        """Makes c1 active, with a change of its budget that can be undone."""
        await self.owner.apply(set_status("active"))
        self.ids["executed_id"] = (await self.owner.apply(set_budget(2300)))["id"]

    async def propose(self):
        self.ids["approval_id"] = await self.owner.propose(create(f"{STAFF} {new_id()}") | {"account_id": "local"})

    async def _make(self, name, path, body=None):
        self.ids[name] = (made := await self.owner.post(path, body))["id"]
        return made

    async def _upload(self, name, path, text, /, **fields):
        sent = form(fields | {"file": text.encode()}, f"{STAFF}.csv")
        self.ids[name] = (await self.owner.call("POST", path, data=sent)).ok()["id"]

    async def _first(self, name, path):
        async def listed():
            return (await self.owner.get(path))["items"]

        self.ids[name] = (await eventually(listed))[0]["id"]

    async def _finished(self, name, path, body):
        await self._make(name, path, body)

        async def ready():
            return (await self.owner.get(f"{path}/{self.ids[name]}"))["status"] != "working"

        await eventually(ready)

    async def _member(self, role):
        """Signed in, with no password, whose hash would take long."""
        workspace_id, now = self.owner.workspace_id, self.product.clock()

        def join(connection):
            user_id = create_user(connection, STAFF, f"{new_id()}@example.com", None, now)
            connection.execute(insert(members).values(workspace_id=workspace_id, user_id=user_id, role=role))
            update_user(connection, user_id, current_workspace_id=workspace_id)
            return credentials.issue(connection, credentials.Kind.SESSION, user_id, now).secret

        cookies = {SESSION_COOKIE: await self.product.runtime.db.write(join)}
        return Client(self.product.origin, workspace_id=workspace_id, cookies=cookies)

    async def _team(self):
        (await self.owner.call("PATCH", "/workspace", {"name": STAFF})).ok()
        self.ids["holder_id"] = (await self.owner.get("/session"))["user"]["id"]
        invitation = await self._make("invitation_id", "/invitations", {"email": f"{STAFF}@a.example", "role": "owner"})
        self.ids["invitation"] = invitation["url"].partition("#")[2]
        self.ids["token_id"] = (await self.person.post("/tokens", {"name": PRIVATE}))["id"]
        await self._make("key_id", "/ingest/keys", {"name": STAFF})
        self.ids["channel_id"] = (await self.robot.connect(self.owner, name=STAFF))["id"]
        await channels.notify(self.product, self.owner, STAFF)
        await self._first("notice_id", "/notices")
        for name in ("letter_id", "replayed_id"):
            self.ids[name] = await letters.bury(self.product, letters.notice(self.owner, STAFF), "notifications")

    async def _ads(self):
        with accounts.later(self.product, days=-40):  # a change made today would explain the alert away
            await self.owner.apply(create(STAFF, 2000))
            await self.owner.apply(set_status("active"))
        mock = self.platform
        mock.add_ad(mock.add_ad_group(mock.add_campaign(f"{STAFF} on Meta"), STAFF), STAFF)
        self.ids["account_id"] = (await accounts.connect(self.owner, mock))["id"]
        await self._make("login_id", "/ad-logins", accounts.token_of(mock))
        self.ids |= {"campaign_id": "c1", "ad_group_id": "g01", "remote_id": mock.account_id}

    async def _figures(self):
        owner, today = self.owner, self.product.clock().date()
        self.ids |= {"today": str(today), "next_month": str(today + timedelta(30)), "currency": "EUR"}
        rows = [
            {"date": str(today - timedelta(age)), "campaign_id": "c1", "spend": 400, "clicks": 800, "revenue": 0}
            for age in range(1, 30)
        ]
        rows[0] |= {"spend": 1300, "revenue": REVENUE[0]}
        await owner.post("/performance", {"rows": rows})

        async def alerted():
            if (await owner.get("/performance"))["totals"]["clicks"]:
                await owner.post("/alerts/check")
            return (await owner.get("/alerts"))["items"]

        self.ids["alert_id"] = (await eventually(alerted))[0]["id"]
        mapping = {"columns": json.dumps({"campaign": "Campaign"}), "save_mapping": "true"}
        await self._upload("import_id", "/imports", REPORT.format(f"{STAFF} imported"), **mapping)
        await self._first("mapping_id", "/imports/mappings")
        await self._upload("orders_id", "/orders/imports", ORDERS)
        await self._make("briefing_id", "/briefings", {"kind": "daily"})
        days = {"start_date": str(today), "end_date": str(today)}
        await self._make("promotion_id", "/goals/promotions", {"name": STAFF, **days})
        (await owner.call("PUT", "/goals/campaigns/c1", {"target_cpa": 20})).ok()
        (await owner.call("PUT", "/goals/rates/EUR", {"rate": "1.1"})).ok()
        await bidding.run(owner, "c1")

    async def _shop(self):
        owner, ids = self.owner, self.ids
        ids["photo_id"] = await upload_photo(owner)
        images, link = [ids["photo_id"], ids["outside_url"]], f"https://shop.example/{PUBLIC}"
        ids["product_id"] = (await catalog.add(owner, f"{PUBLIC} Jacket", images=images, link=link))["id"]
        ids["other_product_id"] = (await catalog.add(owner, f"{PUBLIC} Parka"))["id"]
        ids["draft_id"] = (await catalog.add(owner, f"{STAFF} Jacket", status="draft", images=images, link=link))["id"]
        await self._upload("source_id", "/price-sources/files", PRICES, name=PUBLIC)
        shop = await open_shop(owner, name=PUBLIC, slug=f"shop-{new_id()[:8]}", daily_model_tokens=1_000_000)
        lead, self.visitor = await leads.leave(owner, shop, name=STAFF, message=STAFF)
        ids |= {"slug": shop.slug, "lead_id": lead["id"], "number": "0", "thread_id": new_id(), "page": "assistant"}
        admission = await self.visitor.land()
        ids["visit_id"], self.visitors_token = admission["visit_id"], admission["token"]
        ids["shoppers_turn_id"] = turn_id(await self.visitor.say(f"a jacket for {SHOPPERS}", ids["thread_id"]))
        offers = Offers.model_construct(offers=[OfferRow.model_construct(marketplace="Amazon", link=link)])
        ids["ticket"] = with_tickets(self.product.runtime.vault, owner.workspace_id, offers).offers[0].ticket

    async def _studio(self):
        owner = self.owner
        await self._make("entry_id", "/content", {"title": STAFF, "text": STAFF})
        await self._finished("brief_id", "/briefs", {"about": STAFF, "placement": "banner"})
        await self._finished("picture_id", "/pictures", {"prompt": STAFF})
        wording = {"headline": STAFF, "body": STAFF, "link": "https://shop.example/", "placement": "banner"}
        await self._finished("creative_id", "/creatives", wording)
        (await owner.call("PUT", "/brand", {"name": STAFF})).ok()
        (await owner.call("PUT", "/brand/logo", data=form({"file": picture()}))).ok()
        document = await owner.upload("/documents", f"{STAFF}.txt", f"Parcels come from {STAFF}.".encode())
        self.ids["document_id"] = document.ok()["id"]

    async def make_private_things(self):
        self.ids["chat_id"] = new_id()
        sample = await datasets.chosen(self.owner, f"remember that my dog is {PRIVATE}", self.ids["chat_id"])
        (await datasets.review(self.owner, "approved", sample)).ok()
        self.ids |= {"turn_id": sample["id"], "sample_id": sample["id"], "agent_id": AD_AGENT}
        await self._make("memory_id", "/memories", {"text": f"My parcels go to {PRIVATE}"})

    async def _approvals(self):
        owner = self.owner
        self.ids["mandate_id"] = (await mandates.grant(owner)).rpartition("/")[2]
        self.ids["executed_id"] = (await owner.apply(set_budget(2100)))["id"]
        await owner.apply({"kind": "bind_creative", "creative_id": self.ids["creative_id"], "ad_group_id": "g01"})
        self.members = {role: await self._member(role) for role in Role}
        self.ids["user_id"] = (await self.members[Role.VIEWER].get("/session"))["user"]["id"]
        (await owner.call("PUT", "/approval-policy", {"self_approval": True})).ok()
        (await owner.call("PUT", "/integrations/oa", self.office.settings)).ok()
        await self.propose()
        await owner.post(f"/approvals/{self.ids['approval_id']}/comments", {"text": STAFF})


def form(fields, filename="file.txt"):
    data = FormData(default_to_multipart=True)
    for name, value in fields.items():
        data.add_field(name, value, filename=filename if isinstance(value, bytes) else None)
    return data


@asynccontextmanager
async def run_world(home, clickhouse_url, **settings):
    with fenced() as ports:
        async with AsyncExitStack() as mocks, run_product(home, clickhouse_url, **settings) as product:
            world = World(product, ports)
            await world.furnish(mocks)
            yield world
