"""Who may call each route and tool, with a call that works. `{name}` stands for the id of a real thing in the world.

A new route or tool fails `test_isolation.py` until it is here. Rightful callers make the GETs first and the DELETEs
last, and otherwise go in this order.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from adsteward.identity import Role
from tests.security.world import ORDERS, PASSWORD, PRICES, REPORT
from tests.support import accounts
from tests.support.api import create, run_input, set_budget, set_status
from tests.support.leads import FORM
from tests.support.pictures import picture

VIEWER, OPERATOR, APPROVER, OWNER = Role
ANYONE = "anyone"
PERSON = "a user who has signed in, and no token"
PUBLIC = "anyone, at an open shop"
VISITOR = "a visitor who has landed at that shop"
SIGNER = "whoever has the OA's secret"


@dataclass
class Call:
    what: str
    """`METHOD path?query`, or a tool's name."""
    who: str
    body: object = None
    """JSON, or a form if it holds bytes, or a function of the world that gives one."""
    _: KW_ONLY
    private: bool = False
    """Whether other members, owners too, are strangers to it."""
    destroys: bool = False
    """Whether a viewer must sign in for it, since a viewer's token is refused."""
    ignores: bool = False
    """Whether a stranger's call succeeds as if the ids named nothing, where others are refused."""
    ids: dict | None = None
    """For ids that have another name in the world."""
    gives: int | None = None
    """The rightful caller's status, where that is a refusal which comes after the check of access."""
    after: Callable | None = None
    """What must happen in the world before the rightful call."""


def reads(who, *paths, **options):
    return [Call(f"GET {path}", who, **options) for path in paths]


async def a_proposal(world):
    await world.owner.call("DELETE", "/integrations/oa")
    await world.propose()


async def a_link(world):
    world.ids["link"] = (await world.product.sign_in_link(world.owner)).partition("#")[2]


async def a_signature(world):
    assert (await world.office.call_back(world.ids["approval_id"], "reject")).status == 200


def changes(*changes):
    return {"changes": list(changes)}


DAYS = {"start_date": "{today}", "end_date": "{today}"}
CAMPAIGNS = {"campaign_ids": ["{campaign_id}"]}
FEED = b"id,title,price\n1,Scarf,10\n"
SIGN_IN = {"email": "{email}", "password": PASSWORD}
BINDING = {"kind": "bind_creative", "creative_id": "{creative_id}", "ad_group_id": "{ad_group_id}"}
ANALYSES = ("comparison", "explanation", "pacing", "budget-limited", "waste", "fatigue", "ab-test", "anomalies")
SOURCES = [{"product_id": "{product_id}"}, {"content_id": "{entry_id}"}, {"ad_group_id": "{ad_group_id}"}]
BANNER = {"placement": "banner"}

GATEWAY = [
    *reads(ANYONE, "/healthz", "/readyz", "/openapi.json", "/session/options"),
    Call("PUT /account/password", PERSON, SIGN_IN),
    Call("PUT /account/profile", PERSON, {"name": "Ann"}),
    Call("POST /session", ANYONE, SIGN_IN),
    Call("POST /session/link", ANYONE, {"secret": "{link}"}, after=a_link),
    Call("POST /session/codes", ANYONE, {"email": "{email}"}, gives=409),  # no mail server is set up
    Call("POST /session/code", ANYONE, {"email": "{email}", "code": "12345678"}, gives=409),
    Call("POST /invitations/preview", ANYONE, {"secret": "{invitation}"}),
    Call("POST /invitations/accept", ANYONE, {"secret": "guessed", "password": PASSWORD}, gives=404),
    Call("POST /workspaces", PERSON, {"name": "Second", "currency": "USD", "timezone": "UTC"}),
    Call("PUT /session/workspace", PERSON, {"workspace_id": "{workspace_id}"}),
    Call("POST /tokens", PERSON, {"name": "Another"}),
    Call("DELETE /session", PERSON),
    *reads(VIEWER, "/session", "/members", "/status"),
    Call("GET /tokens", VIEWER, private=True),
    Call("DELETE /tokens/{token_id}", VIEWER, private=True, destroys=True),
    Call("PATCH /workspace", OWNER, {"name": "Renamed"}),
    Call("PATCH /members/{user_id}", OWNER, {"role": "operator"}),
    Call("DELETE /members/{user_id}", OWNER),
    Call("GET /invitations", OWNER),
    Call("POST /invitations", OWNER, {"email": "new@example.com", "role": "viewer"}),
    Call("DELETE /invitations/{invitation_id}", OWNER),
    *reads(OWNER, "/dead-letters", "/dead-letters/{letter_id}"),
    Call("POST /dead-letters/{letter_id}/replay", OWNER, ids={"letter_id": "replayed_id"}),
    Call("DELETE /dead-letters/{letter_id}", OWNER),
]

CONVERSATION = [
    *reads(VIEWER, "/runs", "/runs/{turn_id}/events", "/chats", "/chats/{chat_id}", private=True),
    *reads(VIEWER, "/chats/{chat_id}/turns", "/memories", "/memories?query=parcels", "/erasures/latest", private=True),
    *reads(VIEWER, "/knowledge?query=parcels dog", "/traces", "/traces/summary", "/traces/{turn_id}", private=True),
    *reads(VIEWER, "/traces?chat_id={chat_id}", private=True, ignores=True),
    Call("POST /runs/{turn_id}/cancel", VIEWER, private=True, ignores=True),
    Call("PATCH /chats/{chat_id}", VIEWER, {"pinned": True}, private=True),
    Call("POST /agent", VIEWER, run_input("what do you remember about me?", "{chat_id}"), private=True, ignores=True),
    Call("POST /memories", VIEWER, {"text": "I like tea"}, private=True),
    Call("PATCH /memories/{memory_id}", VIEWER, {"text": "I like coffee"}, private=True, destroys=True),
    Call("PUT /traces/{turn_id}/rating", VIEWER, {"rating": "up"}, private=True),
    *reads(VIEWER, "/skills", "/documents", "/documents/{document_id}", "/knowledge/types", "/playground/agents"),
    Call("POST /playground/agents/{agent_id}/run", VIEWER, run_input("list my campaigns"), ignores=True),
    Call("POST /documents", OPERATOR, {"file": b"We ship on Mondays."}),
    Call("PATCH /documents/{document_id}", OPERATOR, {"public": False}),
    Call("DELETE /documents/{document_id}", OPERATOR),
    Call("GET /search-index", OPERATOR),
    Call("POST /search-index/rebuild", OPERATOR),
    *reads(VIEWER, "/datasets/samples", "/datasets/summary", "/datasets/export?review=any", private=True),
    *reads(VIEWER, "/datasets/samples/{sample_id}", "/datasets/samples/{sample_id}/case", private=True),
    Call("POST /datasets/samples", OPERATOR, {"ids": ["{turn_id}"]}, private=True),
    Call("POST /datasets/reviews", OPERATOR, {"revisions": {"{sample_id}": 0}, "review": "approved"}, private=True),
    Call("PUT /datasets/samples/{sample_id}", OPERATOR, {"revision": 0, "system": "Be brief."}, private=True),
    Call("POST /datasets/judgements", OPERATOR, {"ids": ["{sample_id}"]}, private=True),
    Call("DELETE /datasets/samples/{sample_id}", OPERATOR, private=True),
    Call("DELETE /memories/{memory_id}", VIEWER, private=True, destroys=True),
    # Each user has their own chat of that id.
    Call("DELETE /chats/{chat_id}", VIEWER, private=True, destroys=True, ignores=True),
]
ERASURE = Call("POST /erasures", VIEWER, {"memories": True, "chats": True}, private=True, destroys=True)
"""The last of all, since it takes what the others need."""

APPROVAL = [
    *reads(VIEWER, "/integrations/oa", "/approvals", "/approvals/count"),
    *reads(VIEWER, "/approvals/{approval_id}", "/approvals/{approval_id}/comments"),
    *reads(VIEWER, "/approval-policy", "/audit", "/audit/export", "/audit/verification"),
    *reads(VIEWER, "/audit?approval_id={approval_id}", "/audit?campaign_id={campaign_id}", ignores=True),
    *reads(VIEWER, "/changes?start_date={today}&end_date={today}&campaign_id={campaign_id}", ignores=True),
    *reads(VIEWER, "/mandates", "/mandates/{mandate_id}", "/mandates/{mandate_id}/changes"),
    Call("GET /oa/callbacks/{workspace_id}", SIGNER, gives=401),  # tests/approval has WeCom's signed check
    Call("POST /oa/callbacks/{workspace_id}", SIGNER, {"approval_id": "{approval_id}"}, after=a_signature, gives=401),
    Call("GET /integrations/oa/users", OWNER),
    Call("PUT /integrations/oa/users/{user_id}", OWNER, {"oa_user_id": "ann"}),
    Call("POST /integrations/oa/users/lookup", OWNER, gives=409),  # a webhook has no directory
    Call("PUT /integrations/oa", OWNER, lambda world: world.office.settings),
    Call("DELETE /integrations/oa", OWNER),
    Call("PUT /approvals/{approval_id}/note", OPERATOR, {"note": "Why"}, after=a_proposal),
    Call("POST /approvals/{approval_id}/comments", OPERATOR, {"text": "Fine"}),
    Call("POST /approvals/{approval_id}/decision", APPROVER, {"decision": "approve"}),
    Call("POST /approvals/{approval_id}/cancel", OPERATOR, after=a_proposal),
    Call("POST /approvals/{approval_id}/undo", OPERATOR, ids={"approval_id": "executed_id"}),
    Call("POST /approvals", OPERATOR, changes(set_budget(2200, "{campaign_id}"))),
    Call(
        "POST /approvals", OPERATOR, changes(create("New") | {"account_id": "{account_id}"}), gives=409
    ),  # not on Meta
    Call("POST /approvals", OPERATOR, changes(BINDING | {"link": "https://shop.example/other"})),
    Call(
        "POST /mandates",
        OPERATOR,
        {"name": "More", "holder": "{holder_id}", "bounds": {"kinds": ["set_status"], "end_date": "{next_month}"}},
    ),
    Call("POST /mandates/{mandate_id}/changes", OPERATOR, changes(set_status("paused", "{campaign_id}"))),
    Call("POST /mandates/{mandate_id}/revoke", OPERATOR),
    Call("POST /emergency-pause", OPERATOR, CAMPAIGNS),
    Call("PUT /approval-policy", OWNER, {"self_approval": True}),
]

ADS = [
    *reads(VIEWER, "/campaigns", "/campaigns/{campaign_id}", "/ad-groups", "/ad-groups/{ad_group_id}/binding"),
    *reads(
        VIEWER, "/bound-creatives/{creative_id}/image", "/ad-platforms", "/ad-accounts", "/ad-accounts/{account_id}"
    ),
    Call("POST /ad-logins/consent", OWNER, lambda world: accounts.app_of(world.platform)),
    Call("POST /ad-logins/answer", OWNER, {"query": {"code": "1", "state": "guessed"}}, gives=404),
    Call("POST /ad-logins", OWNER, lambda world: accounts.token_of(world.platform)),
    Call("POST /ad-accounts", OWNER, {"login_id": "{login_id}", "remote_ids": ["{remote_id}"]}),
    Call("PATCH /ad-accounts/{account_id}", OWNER, {"writes_enabled": True}),
    Call("POST /ad-accounts/{account_id}/sync", OPERATOR),
    Call("DELETE /ad-accounts/{account_id}", OWNER),
    *reads(VIEWER, "/bidding/campaigns", "/bidding/campaigns/{campaign_id}", "/bidding/bids", "/bidding/runs"),
    *reads(VIEWER, "/bidding/bids/{campaign_id}", "/bidding/progress", "/bidding/settings"),
    Call("GET /bidding/runs?campaign_id={campaign_id}", VIEWER, ignores=True),
    Call("GET /bidding/campaigns/{campaign_id}/trial", VIEWER, gives=409),  # only the demo has a market to try
    Call("PUT /bidding/campaigns/{campaign_id}/mode", OPERATOR, {"mode": "propose"}),
    Call("POST /bidding/runs", OPERATOR, CAMPAIGNS),
    Call("PUT /bidding/settings", OPERATOR, {}),
]

PERFORMANCE = [
    *reads(VIEWER, *(f"/analysis/{name}" for name in (*ANALYSES, "reallocation", "delivery", "profit"))),
    *reads(VIEWER, *(f"/analysis/{name}?campaign_ids={{campaign_id}}" for name in (*ANALYSES, "reallocation"))),
    *reads(VIEWER, "/analysis/delivery?campaign_id={campaign_id}", "/performance?campaign_id={campaign_id}"),
    *reads(VIEWER, "/performance", "/performance/leads", "/performance/leads?campaign_ids={campaign_id}"),
    *reads(VIEWER, "/imports", "/imports/mappings", "/orders/imports", "/goals", "/goals/suggestion"),
    Call("POST /performance", OPERATOR, {"rows": [{"date": "{today}", "campaign_id": "{campaign_id}", "spend": 1}]}),
    Call("POST /imports", OPERATOR, {"file": REPORT.format("Other").encode(), "dry_run": "true"}),
    Call("POST /imports/columns", OPERATOR, {"file": REPORT.format("Other").encode()}),
    Call("DELETE /imports/mappings/{mapping_id}", OPERATOR),
    Call("DELETE /imports/{import_id}", OPERATOR),
    Call("POST /orders/imports", OPERATOR, {"file": ORDERS.encode(), "dry_run": "true"}),
    Call("DELETE /orders/imports/{import_id}", OPERATOR, ids={"import_id": "orders_id"}),
    *reads(OWNER, "/ingest/keys", "/ingest/rejections"),
    Call("POST /ingest/keys", OWNER, {"name": "Another"}),
    Call("DELETE /ingest/keys/{key_id}", OWNER),
    Call("PUT /goals", OPERATOR, {"target_cpa": 10}),
    Call("PUT /goals/campaigns/{campaign_id}", OPERATOR, {"target_cpa": 10}),
    Call("DELETE /goals/campaigns/{campaign_id}", OPERATOR),
    Call("POST /goals/promotions", OPERATOR, {"name": "Sale", **DAYS, **CAMPAIGNS}),
    Call("PUT /goals/promotions/{promotion_id}", OPERATOR, {"name": "Longer sale", **DAYS}),
    Call("DELETE /goals/promotions/{promotion_id}", OPERATOR),
    Call("PUT /goals/rates/{currency}", OPERATOR, {"rate": "1.2"}, ignores=True),
    Call("DELETE /goals/rates/{currency}", OPERATOR, ignores=True),
    *reads(VIEWER, "/alerts", "/alerts/summary", "/alerts/settings"),
    Call("POST /alerts/{alert_id}/acknowledgement", OPERATOR),
    Call("POST /alerts/check", OPERATOR),
    Call("PUT /alerts/settings", OPERATOR, {"enabled": True}),
    *reads(VIEWER, "/briefings", "/briefings/schedule", "/briefings/{briefing_id}", "/briefings/{briefing_id}/xlsx"),
    Call("POST /briefings/{briefing_id}/send", OPERATOR),
    Call("POST /briefings", VIEWER, {"kind": "weekly"}),
    Call("PUT /briefings/schedule", OPERATOR, {}),
    *reads(VIEWER, "/notices", "/notices/unread"),
    Call("POST /notices/{notice_id}/read", VIEWER),
    *reads(OWNER, "/channels", "/channels/{channel_id}/deliveries"),
    Call(
        "POST /channels",
        OWNER,
        lambda world: {"name": "More", "language": "en", "kinds": ["alert"], "destination": world.robot.destination},
    ),
    Call("PATCH /channels/{channel_id}", OWNER, {"name": "Renamed"}),
    Call("POST /channels/{channel_id}/test", OWNER),
    Call("DELETE /channels/{channel_id}", OWNER),
]

STUDIO = [
    *reads(VIEWER, "/content", "/content/{entry_id}", "/studio", "/briefs/{brief_id}", "/brand"),
    *reads(VIEWER, "/pictures", "/pictures/{picture_id}", "/pictures/{picture_id}/image", "/brand/logo"),
    *reads(VIEWER, "/creatives", "/creatives/{creative_id}", "/creatives/{creative_id}/image"),
    Call("POST /content", OPERATOR, {"title": "News", "text": "News"}),
    Call("PUT /content/{entry_id}", OPERATOR, {"title": "News", "text": "News"}),
    Call("DELETE /content/{entry_id}", OPERATOR),
    Call("POST /studio/checks", VIEWER, {"headline": "Dry"}),
    *(Call("POST /briefs", OPERATOR, BANNER | source) for source in SOURCES),
    Call("POST /pictures", OPERATOR, {"prompt": "Rain"}),
    Call("DELETE /pictures/{picture_id}", OPERATOR),
    *(
        Call("POST /creatives", OPERATOR, BANNER | {"headline": "Dry"} | source)
        for source in [*SOURCES, {"brief_id": "{brief_id}"}, {"picture_id": "{picture_id}"}]
    ),
    Call("POST /creatives/{creative_id}/revisions", OPERATOR, {"headline": "Drier"}),
    Call("PATCH /creatives/{creative_id}", OPERATOR, {"saved": True}),
    Call("DELETE /creatives/{creative_id}", OPERATOR),
    Call("PUT /brand", OPERATOR, {"name": "Brand"}),
    Call("PUT /brand/logo", OPERATOR, {"file": picture()}),
    Call("DELETE /brand/logo", OPERATOR),
]

SHOP = [
    *reads(PUBLIC, "/shops/{slug}", "/shops/{slug}/products", "/shops/{slug}/products/{product_id}"),
    *reads(PUBLIC, "/s/{slug}", "/s/{slug}/{page:path}", "/shops/{slug}/products/{product_id}/images/{number}"),
    *reads(
        PUBLIC, "/shops/{slug}/products/{product_id}/buy?visit={visit_id}", "/shops/{slug}/offers/buy?ticket={ticket}"
    ),
    *reads(
        PUBLIC,
        *(f"/shops/{{slug}}/products/{{product_id}}{part}" for part in ("", "/buy", "/images/{number}")),
        ids={"product_id": "draft_id"},
        gives=404,
    ),
    Call("POST /shops/{slug}/visits", PUBLIC, {"query": "campaign={campaign_id}"}, ignores=True),
    Call("POST /shops/{slug}/agent", PUBLIC, run_input("cheaper", "{thread_id}"), ignores=True),
    Call("GET /shops/{slug}/chats/{thread_id}", VISITOR, ignores=True),
    Call("GET /shops/{slug}/chats/{thread_id}", VISITOR, ids={"thread_id": "chat_id"}, ignores=True),
    Call("GET /shops/{slug}/runs/{turn_id}/events", VISITOR, ids={"turn_id": "shoppers_turn_id"}, private=True),
    Call("GET /shops/{slug}/runs/{turn_id}/events", VISITOR, gives=404),  # a member's turn
    Call("POST /shops/{slug}/runs/{turn_id}/cancel", VISITOR, ids={"turn_id": "shoppers_turn_id"}, ignores=True),
    Call("POST /shops/{slug}/looks", VISITOR, {"file": picture()}),
    Call(
        "POST /shops/{slug}/leads",
        VISITOR,
        FORM | {"phone": "+1 202 555 0199", "product_ids": ["{product_id}"], "thread_id": "{thread_id}"},
        ignores=True,
    ),
    *reads(VIEWER, "/shop", "/shop/link?campaign_id={campaign_id}&product_id={product_id}", "/verticals", "/needs"),
    *reads(VIEWER, "/products", "/products?query=jacket", "/products/counts", "/products/sold-out-ads"),
    *reads(VIEWER, "/products/{product_id}", "/products/{product_id}/campaigns", "/price-sources"),
    *reads(VIEWER, "/photos/{photo_id}", "/leads", "/leads/{lead_id}"),
    Call("GET /photos/outside?url={outside_url}", VIEWER, ignores=True),  # anyone can fetch a public address
    Call("GET /leads/export", OPERATOR),
    Call("POST /leads/{lead_id}/follow-up", OPERATOR),
    Call("PATCH /leads/{lead_id}", OPERATOR, {"notes": "Called"}),
    Call("DELETE /leads/{lead_id}", OPERATOR),
    Call("POST /photos", OPERATOR, {"file": picture("navy")}),
    Call("POST /products", OPERATOR, {"title": "Hat", "images": ["{photo_id}"]}),
    Call("POST /products/drafts", OPERATOR, {"images": ["{photo_id}"]}),
    Call("POST /products/imports", OPERATOR, {"file": FEED}),
    Call("POST /products/imports/columns", OPERATOR, {"file": FEED}),
    Call("PUT /products/{product_id}", OPERATOR, {"title": "Coat", "revision": 1}, ids={"product_id": "draft_id"}),
    Call("PUT /products/{product_id}/campaigns", OPERATOR, CAMPAIGNS),
    Call("POST /products/actions", OPERATOR, {"action": "list", "ids": ["{product_id}"]}),
    Call("DELETE /products/recycle-bin", OPERATOR),
    Call(
        "POST /price-sources", OPERATOR, {"kind": "json", "name": "API", "marketplace": "Amazon", "url": "{price_api}"}
    ),
    Call("POST /price-sources/files", OPERATOR, {"name": "More", "file": PRICES.encode()}),
    Call("POST /price-sources/{source_id}/test", OPERATOR, {}),
    Call("DELETE /price-sources/{source_id}", OPERATOR),
    Call("PUT /shop", OWNER, {"open": True, "daily_model_tokens": 1_000_000}),
]

ROUTES = [*GATEWAY, *CONVERSATION, *APPROVAL, *ADS, *PERFORMANCE, *STUDIO, *SHOP, ERASURE]

_OF_CAMPAIGNS = (
    *("query_performance", "compare_periods", "explain_change", "get_pacing", "get_lead_results", "list_alerts"),
    *("find_budget_limited", "find_waste", "find_fatigue", "read_ab_test", "reallocate_budgets"),
)
_OF_A_CAMPAIGN = ("get_campaign", "diagnose_delivery", "change_history", "get_bids")

MEMBERS_TOOLS = [
    *(Call(name, VIEWER, CAMPAIGNS) for name in _OF_CAMPAIGNS),
    *(Call(name, VIEWER, {"campaign_id": "{campaign_id}"}) for name in _OF_A_CAMPAIGN),
    *(Call(name, VIEWER) for name in ("query_performance", "list_campaigns", "get_profit", "list_alerts")),
    *(Call(name, VIEWER) for name in ("list_approvals", "list_mandates", "find_products", "search_studio")),
    Call("list_approvals", VIEWER, {"approval_id": "{approval_id}"}),
    Call("make_briefing", VIEWER, {"kind": "weekly"}),
    Call("load_skill", VIEWER, lambda world: {"name": min(world.product.runtime.skills)}),
    Call("analyst", VIEWER, {"task": "Look at the spend."}),
    Call("recall_memories", VIEWER, private=True),
    Call("search_knowledge", VIEWER, {"query": "parcels dog"}, private=True),
    Call("remember", VIEWER, {"text": "I like tea"}, private=True),
    Call("request_erasure", VIEWER, {"memories": True}, private=True),
    Call("set_goal", OPERATOR, {"goal": "monthly budget", "value": 900, "scope": "{campaign_id}"}),
    Call("undo_change", OPERATOR, {"approval_id": "{executed_id}"}),
    Call("propose_changes", OPERATOR, changes(set_budget(2200, "{campaign_id}"))),
    Call("cancel_proposal", OPERATOR, private=True),
    Call("propose_stop_loss", OPERATOR, {"spend": 100, **CAMPAIGNS}),
    Call("tune_bids", OPERATOR, CAMPAIGNS),
    Call("make_ad", OPERATOR, BANNER | {"product_id": "{product_id}"}),
    Call("make_ad", OPERATOR, BANNER | {"revises": "{creative_id}", "headline": "Drier"}),
    Call("make_picture", OPERATOR, {"prompt": "Rain"}),
    Call("emergency_pause", OPERATOR, CAMPAIGNS),
    Call("confirm_emergency_pause", OPERATOR, {**CAMPAIGNS, "offered_at": "{now}"}),
    Call("confirm_erasure", VIEWER, {"memories": True, "chats": False, "offered_at": "{now}"}, private=True),
]

VISITORS_TOOLS = [
    Call("greet_shopper", VISITOR),
    Call("search_products", VISITOR, {"query": ["jacket"]}),
    Call("guide_shopping", VISITOR),
    Call("look_up_product", VISITOR, {"product": "{product_id}"}),
    Call("describe_product", VISITOR, {"product": "{product_id}"}),
    Call("describe_product", VISITOR, {"product": "{draft_id}"}, gives=404),
    Call("compare_products", VISITOR, {"products": ["{product_id}", "{other_product_id}"]}),
    Call("compare_prices", VISITOR, {"product": "{product_id}"}),
    Call("offer_contact_form", VISITOR, {"product_ids": ["{product_id}"]}, ignores=True),
    Call("answer_from_documents", VISITOR, {"question": "Where do parcels come from?"}),
    Call("search_by_photo", VISITOR, {"photo_id": "{look_id}"}, private=True),
    Call("load_skill", VISITOR, lambda world: {"name": min(world.product.runtime.visitors_skills)}),
]
