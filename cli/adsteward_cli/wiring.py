"""Every service, and what each is handed by the others."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI

import adsteward_approval.audit.handlers
import adsteward_approval.audit.routes
import adsteward_approval.audit.tools
import adsteward_approval.handlers
import adsteward_approval.mandates.changes
import adsteward_approval.mandates.handlers
import adsteward_approval.mandates.routes
import adsteward_approval.mandates.tools
import adsteward_approval.oa.handlers
import adsteward_approval.tools
import adsteward_bidding.budgets.routes
import adsteward_bidding.budgets.tools
import adsteward_bidding.changes
import adsteward_bidding.handlers
import adsteward_bidding.routes
import adsteward_bidding.tools
import adsteward_bidding.trial.routes
import adsteward_campaigns.accounts.handlers
import adsteward_campaigns.accounts.routes
import adsteward_campaigns.changes
import adsteward_campaigns.delivery.routes
import adsteward_campaigns.delivery.tools
import adsteward_campaigns.handlers
import adsteward_campaigns.reporting.handlers
import adsteward_campaigns.routes
import adsteward_campaigns.tools
import adsteward_creative.content.handlers
import adsteward_creative.content.routes
import adsteward_creative.handlers
import adsteward_creative.routes
import adsteward_creative.tools
import adsteward_gateway.mcp.endpoint
import adsteward_gateway.routes
import adsteward_intent.ads
import adsteward_intent.handlers
import adsteward_memory.handlers
import adsteward_memory.routes
import adsteward_memory.tools
import adsteward_notifications.handlers
import adsteward_notifications.routes
import adsteward_performance.alerts.handlers
import adsteward_performance.alerts.routes
import adsteward_performance.alerts.tools
import adsteward_performance.briefings.handlers
import adsteward_performance.briefings.routes
import adsteward_performance.briefings.tools
import adsteward_performance.goals.routes
import adsteward_performance.goals.tools
import adsteward_performance.handlers
import adsteward_performance.insights.routes
import adsteward_performance.insights.tools
import adsteward_performance.leads.routes
import adsteward_performance.leads.tools
import adsteward_performance.orders.routes
import adsteward_performance.orders.tools
import adsteward_performance.routes
import adsteward_performance.tools
import adsteward_planner.context
import adsteward_planner.handlers
import adsteward_planner.routes
import adsteward_planner.tools
import adsteward_shop.answers.routes
import adsteward_shop.answers.tools
import adsteward_shop.assistant.parser
import adsteward_shop.assistant.prompt
import adsteward_shop.assistant.tools
import adsteward_shop.catalog.changes
import adsteward_shop.catalog.handlers
import adsteward_shop.catalog.routes
import adsteward_shop.catalog.tools
import adsteward_shop.drafts.routes
import adsteward_shop.feeds.routes
import adsteward_shop.leads.handlers
import adsteward_shop.leads.routes
import adsteward_shop.needs.routes
import adsteward_shop.photos.handlers
import adsteward_shop.photos.routes
import adsteward_shop.prices.routes
import adsteward_shop.prices.tools
import adsteward_shop.storefront.budget
import adsteward_shop.storefront.handlers
import adsteward_shop.storefront.routes
import adsteward_shop.verticals
import adsteward_shop.verticals.routes
import adsteward_tool_executor.handlers
import adsteward_traces.datasets.routes
import adsteward_traces.handlers
import adsteward_traces.playground.routes
import adsteward_traces.routes
from adsteward.agent.plugins import installed_plugins
from adsteward.agent.profiles import Profile, Profiles
from adsteward.agent.tool import Tool
from adsteward.runtime import Clock, Runtime, open_runtime, start_messaging, system_clock
from adsteward.settings import Settings
from adsteward_approval.oa.routes import callbacks
from adsteward_approval.oa.routes import settings as oa_settings
from adsteward_approval.routes import history, inbox, policy
from adsteward_gateway.app import create_app
from adsteward_gateway.console import BUNDLE
from adsteward_shop.privacy import without_details

AD_CHANGES = adsteward_campaigns.changes.KINDS
"""What a mandate may be asked to cover."""
CHANGE_KINDS = [
    *AD_CHANGES,
    *adsteward_bidding.changes.KINDS,
    *adsteward_approval.mandates.changes.KINDS,
    *adsteward_shop.catalog.changes.KINDS,
]


def tools() -> list[Tool]:
    analysts = [
        *adsteward_performance.tools.TOOLS,
        *adsteward_performance.goals.tools.TOOLS,
        *adsteward_performance.orders.tools.TOOLS,
        *adsteward_performance.leads.tools.TOOLS,
        *adsteward_performance.insights.tools.TOOLS,
        *adsteward_performance.alerts.tools.TOOLS,
        *adsteward_performance.briefings.tools.TOOLS,
        *adsteward_campaigns.tools.TOOLS,
        *adsteward_campaigns.delivery.tools.TOOLS,
        *adsteward_approval.audit.tools.TOOLS,
    ]
    return [
        *analysts,
        *adsteward_performance.goals.tools.WRITING_TOOLS,
        *adsteward_approval.tools.tools_for(
            [*adsteward_campaigns.changes.AGENT_KINDS, *adsteward_shop.catalog.changes.KINDS], CHANGE_KINDS
        ),
        *adsteward_approval.mandates.tools.tools_for(AD_CHANGES),
        *adsteward_bidding.tools.TOOLS,
        *adsteward_bidding.budgets.tools.TOOLS,
        *adsteward_shop.catalog.tools.TOOLS,
        *adsteward_creative.tools.TOOLS,
        *adsteward_memory.tools.TOOLS,
        *adsteward_planner.tools.tools_for(analysts),
    ]


def visitors_tools() -> list[Tool]:
    return [
        *adsteward_shop.assistant.tools.TOOLS,
        *adsteward_shop.prices.tools.TOOLS,
        *adsteward_shop.answers.tools.TOOLS,
        adsteward_planner.tools.LOAD_SKILL,
    ]


def profiles() -> Profiles:
    return Profiles(
        members=Profile(adsteward_intent.ads.parse, adsteward_planner.context.instructions_for, tools()),
        visitors=Profile(
            adsteward_shop.assistant.parser.parse, adsteward_shop.assistant.prompt.instructions_for, visitors_tools()
        ),
        visitors_models=adsteward_shop.storefront.budget.models_for,
    )


def routers() -> list[APIRouter]:
    return [
        *adsteward_gateway.routes.ROUTERS,
        adsteward_planner.routes.router,
        adsteward_memory.routes.router,
        adsteward_campaigns.routes.router,
        adsteward_campaigns.accounts.routes.router,
        adsteward_campaigns.delivery.routes.router,
        adsteward_performance.routes.router,
        adsteward_performance.goals.routes.router,
        adsteward_performance.orders.routes.router,
        adsteward_performance.leads.routes.router,
        adsteward_performance.insights.routes.router,
        adsteward_performance.alerts.routes.router,
        adsteward_performance.briefings.routes.router,
        adsteward_notifications.routes.router,
        adsteward_bidding.routes.router,
        adsteward_bidding.budgets.routes.router,
        adsteward_bidding.trial.routes.router,
        adsteward_shop.feeds.routes.router,
        adsteward_shop.drafts.routes.router,
        adsteward_shop.photos.routes.router,
        adsteward_shop.verticals.routes.router,
        adsteward_shop.catalog.routes.router,
        adsteward_creative.content.routes.router,
        adsteward_creative.routes.router,
        *adsteward_shop.storefront.routes.ROUTERS,
        adsteward_shop.answers.routes.router,
        adsteward_shop.prices.routes.router,
        adsteward_shop.leads.routes.router,
        adsteward_shop.needs.routes.router,
        adsteward_traces.routes.router,
        adsteward_traces.playground.routes.router_for(profiles()),
        adsteward_traces.datasets.routes.router,
        inbox.proposal_router(CHANGE_KINDS),
        inbox.router,
        history.router,
        policy.router,
        adsteward_approval.audit.routes.router,
        adsteward_approval.mandates.routes.router_for(AD_CHANGES),
        oa_settings.router,
        callbacks.router,
    ]


async def _start_approval(runtime: Runtime) -> None:
    await adsteward_approval.handlers.start(runtime, CHANGE_KINDS)
    await adsteward_approval.oa.handlers.start(runtime, CHANGE_KINDS)
    await adsteward_approval.audit.handlers.start(runtime)
    await adsteward_approval.mandates.handlers.start(runtime, AD_CHANGES)


async def _start_campaigns(runtime: Runtime) -> None:
    await adsteward_campaigns.handlers.start(runtime)
    await adsteward_campaigns.accounts.handlers.start(runtime)
    await adsteward_campaigns.reporting.handlers.start(runtime)


async def _start_performance(runtime: Runtime) -> None:
    await adsteward_performance.handlers.start(runtime)
    await adsteward_performance.alerts.handlers.start(runtime)
    await adsteward_performance.briefings.handlers.start(runtime)


async def _start_shop(runtime: Runtime) -> None:
    adsteward_shop.verticals.load(runtime.settings)  # a faulty file stops the start
    await adsteward_shop.catalog.handlers.start(runtime)
    await adsteward_shop.photos.handlers.start(runtime)
    await adsteward_shop.storefront.handlers.start(runtime)
    await adsteward_shop.leads.handlers.start(runtime)


async def _start_creative(runtime: Runtime) -> None:
    await adsteward_creative.handlers.start(runtime)
    await adsteward_creative.content.handlers.start(runtime)


HANDLERS: dict[str, Callable[[Runtime], Awaitable[None]]] = {
    "intent": lambda runtime: adsteward_intent.handlers.start(runtime, profiles()),
    "planner": lambda runtime: adsteward_planner.handlers.start(runtime, profiles()),
    "tool_executor": lambda runtime: adsteward_tool_executor.handlers.start(
        runtime, profiles(), adsteward_approval.tools.proposer_for(CHANGE_KINDS)
    ),
    "memory": adsteward_memory.handlers.start,
    "approval": _start_approval,
    "campaigns": _start_campaigns,
    "performance": _start_performance,
    "bidding": adsteward_bidding.handlers.start,
    "creative": _start_creative,
    "shop": _start_shop,
    "traces": lambda runtime: adsteward_traces.handlers.start(runtime, profiles(), without_details),
    "notifications": adsteward_notifications.handlers.start,
}
SERVICES = ("gateway", *HANDLERS)


@asynccontextmanager
async def running(
    settings: Settings, services: Collection[str] = SERVICES, now: Clock = system_clock, *, alone: bool = False
) -> AsyncIterator[Runtime]:
    async with open_runtime(settings, now, alone=alone) as runtime:
        for plugin in installed_plugins(settings.plugins):
            await runtime.add_plugin(plugin)
        for name in HANDLERS.keys() & services:
            await HANDLERS[name](runtime)
        await start_messaging(runtime)
        yield runtime


def http_app(runtime: Runtime, services: Collection[str] = SERVICES) -> FastAPI:
    """Every process answers health checks. Without the gateway, the approval service takes its own callbacks."""
    if "gateway" in services:
        pages = [
            adsteward_shop.storefront.routes.pages.router_for(BUNDLE),
            adsteward_gateway.mcp.endpoint.router_for(tools()),
        ]
        return create_app(runtime, routers(), with_console=True, pages=pages)
    return create_app(runtime, [callbacks.router] if "approval" in services else [], with_console=False)
