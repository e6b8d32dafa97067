"""Storing a report, whole or not at all, and removing it again."""

import asyncio
import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from datetime import timedelta
from typing import TYPE_CHECKING, BinaryIO, cast

from sqlalchemy import ColumnElement, Connection, and_, select

from adsteward.db.database import lock
from adsteward.errors import Conflict, Invalid, NotFound
from adsteward.identity import Caller
from adsteward.ids import digest, new_id
from adsteward.runtime import Runtime
from adsteward.schemas import Page, PageRequest
from adsteward.text import Text
from adsteward.wire.v1.campaigns_pb2 import FileCampaignsRegistered, RegisterFileCampaigns
from adsteward_performance import store
from adsteward_performance.schemas import ColumnMapping, Figures, Import, ReportSummary
from adsteward_performance.tables import imports
from adsteward_performance.types import ReportOptions

if TYPE_CHECKING:
    from io import BufferedIOBase

    from adsteward_performance.reports.report import Report

MAX_CAMPAIGNS = 5_000
MAX_IMPORTS = 5_000
REGISTER_SECONDS = 25
ROWS_AT_A_TIME = 50_000
ABANDONED_AFTER = timedelta(hours=1)

ALREADY_IMPORTED = Text("This file was imported before, so nothing changed.", "这个文件此前已经导入，没有任何改动。")

ONE_AT_A_TIME = ThreadPoolExecutor(1, "reports")  # which bounds the memory that reading takes


async def read(file: BinaryIO, options: ReportOptions) -> tuple["Report", str]:
    """The report, and a fingerprint that is the same for the same file read in the same way.

    The part before its dot is the same for every reading of that file.
    """

    def work() -> tuple["Report", str]:
        from adsteward_performance.reports.report import read_report  # Arrow is slow to import

        content = hashlib.file_digest(cast("BufferedIOBase", file), "sha256").hexdigest()
        file.seek(0)
        report = read_report(file, options)
        spend = [f"{sums.value('spend')} {currency}" for currency, sums in report.totals.by_currency().items()]
        reading = digest(astuple(report.period), spend, report.layout.positions, report.campaigns)
        return report, f"{content}.{reading}"

    report, fingerprint = await asyncio.get_running_loop().run_in_executor(ONE_AT_A_TIME, work)
    if report.campaign_count > MAX_CAMPAIGNS:
        raise Invalid(
            f"This report has more than {MAX_CAMPAIGNS:,} campaigns.", f"报表中的投放计划超过 {MAX_CAMPAIGNS:,} 个。"
        )
    return report, fingerprint


async def read_columns(file: BinaryIO, options: ReportOptions) -> ColumnMapping:
    def work() -> ColumnMapping:
        from adsteward_performance.reports.sheet import read_layout

        layout = read_layout(file, options)
        return ColumnMapping(headers=layout.names, columns=layout.columns)

    return await asyncio.get_running_loop().run_in_executor(ONE_AT_A_TIME, work)


def summary_of(report: "Report", file_name: str) -> ReportSummary:
    return ReportSummary(
        file_name=file_name,
        platform=report.platform,
        start_date=report.period.start,
        end_date=report.period.end,
        daily=report.daily,
        rows=len(report.rows),
        campaigns=report.campaign_count,
        totals=Figures.of(report.totals),
        totals_by_currency=Figures.by_currency(report.totals),
    )


async def save(
    runtime: Runtime, caller: Caller, report: "Report", file_name: str, fingerprint: str
) -> tuple[str, bool]:
    """The import's id, and whether it is new. Its rows can be queried when this returns."""
    workspace_id, import_id, now = caller.workspace.id, new_id("imp"), runtime.now()
    if earlier := await runtime.db.read(_same_file, workspace_id, fingerprint):
        return earlier, False
    record = summary_of(report, file_name).model_dump(mode="json") | {
        "id": import_id,
        "workspace_id": workspace_id,
        "visible": False,
        "fingerprint": fingerprint,
        "start_date": report.period.start,
        "end_date": report.period.end,
        "whole_account": report.whole_account,
        "created_by": caller.user_id,
        "created_at": now,
    }
    await runtime.db.read(_check_room, workspace_id, fingerprint, report)
    await store.prepare(runtime)  # before any campaign is made for it
    ids = {code: await _campaign_ids(runtime, workspace_id, report, code) for code in report.campaigns}
    await runtime.db.write(lambda connection: connection.execute(imports.insert(), record))
    version = store.version_at(now)
    for start in range(0, len(report.rows), ROWS_AT_A_TIME):
        await store.insert(
            runtime,
            await asyncio.to_thread(report.rows_with_ids, ids, start, ROWS_AT_A_TIME),
            workspace_id=workspace_id,
            shape=store.shape_of("file", report.dimensions),
            import_id=import_id,
            batch_id=import_id,
            arrived_at=now,
            version=version,
        )
    await store.blank_out_the_rest(runtime, workspace_id, import_id, version)
    shown = await runtime.db.write(_show, workspace_id, import_id, fingerprint, report)
    return shown, shown == import_id


async def remove(runtime: Runtime, workspace_id: str, import_id: str) -> None:
    """Its rows stop counting at once, and what it replaced counts again. The sweep deletes them."""
    hide = imports.update().where(_visible_in(workspace_id), imports.c.id == import_id).values(visible=False)
    if not await runtime.db.write(lambda connection: connection.execute(hide).rowcount):
        raise NotFound("There is no such import.", "没有这次导入。")


async def sweep(runtime: Runtime) -> None:
    """Delete the rows of imports that were removed, or never finished."""
    hidden = select(imports.c.workspace_id, imports.c.id).where(
        ~imports.c.visible, imports.c.created_at < runtime.now() - ABANDONED_AFTER
    )
    for workspace_id, import_id in await runtime.db.read(lambda connection: connection.execute(hidden).all()):
        await store.delete_import(runtime, workspace_id, import_id)
        await runtime.db.write(_forget, import_id)


def list_imports(connection: Connection, workspace_id: str, page: PageRequest) -> Page[Import]:
    """The latest first."""
    statement = select(imports).where(_visible_in(workspace_id)).order_by(imports.c.id.desc()).limit(page.limit + 1)
    if page.cursor:
        statement = statement.where(imports.c.id < page.cursor)
    found = [Import.model_validate(dict(row)) for row in connection.execute(statement).mappings()]
    return Page[Import].of(found, page, lambda each: each.id)


def _visible_in(workspace_id: str) -> ColumnElement[bool]:
    return and_(imports.c.workspace_id == workspace_id, imports.c.visible)


def _same_file(connection: Connection, workspace_id: str, fingerprint: str) -> str | None:
    same = select(imports.c.id).where(_visible_in(workspace_id), imports.c.fingerprint == fingerprint)
    found: str | None = connection.scalar(same)
    return found


def _other_readings(fingerprint: str, report: "Report") -> ColumnElement[bool]:
    """The same file for some of the same days. A corrected reading replaces them, or its spend would count twice."""
    return and_(
        imports.c.fingerprint.startswith(fingerprint.partition(".")[0]),
        imports.c.start_date <= report.period.end,
        imports.c.end_date >= report.period.start,
    )


def _check_room(connection: Connection, workspace_id: str, fingerprint: str, report: "Report") -> None:
    """An account's total and its campaigns are the same money under different names, so they cannot share days."""
    rivals = select(imports.c.id, imports.c.file_name, imports.c.totals_by_currency).where(
        _visible_in(workspace_id),
        ~_other_readings(fingerprint, report),
        imports.c.platform == report.platform,
        imports.c.whole_account != report.whole_account,
        imports.c.start_date <= report.period.end,
        imports.c.end_date >= report.period.start,
    )
    for rival in connection.execute(rivals):
        if rival.totals_by_currency.keys() & report.campaigns.keys():
            raise Conflict(
                f"{rival.file_name} covers some of the same days, and only one of the two reports names campaigns, so "
                f"spend would count twice. Download both with a campaign column, or remove import {rival.id} first.",
                f"{rival.file_name} 包含部分相同的日期，而两份报表中只有一份有投放计划列，消耗会被重复计算。"
                f"请下载带投放计划列的报表，或先删除导入 {rival.id}。",
                code="overlapping_import",
            )
    if connection.scalar(select(imports.c.id).where(_visible_in(workspace_id)).offset(MAX_IMPORTS - 1).limit(1)):
        raise Conflict(
            f"A workspace holds at most {MAX_IMPORTS:,} imports. Remove some first.",
            f"一个工作区最多保存 {MAX_IMPORTS:,} 次导入。请先删除一些。",
        )


def _show(connection: Connection, workspace_id: str, import_id: str, fingerprint: str, report: "Report") -> str:
    """Check again, since another import may have finished meanwhile."""
    lock(connection, f"imports:{workspace_id}")
    if earlier := _same_file(connection, workspace_id, fingerprint):
        return earlier
    _check_room(connection, workspace_id, fingerprint, report)
    corrected = imports.update().where(_visible_in(workspace_id), _other_readings(fingerprint, report))
    connection.execute(corrected.values(visible=False))
    connection.execute(imports.update().where(imports.c.id == import_id).values(visible=True))
    return import_id


def _forget(connection: Connection, import_id: str) -> None:
    connection.execute(imports.delete().where(imports.c.id == import_id))


async def _campaign_ids(runtime: Runtime, workspace_id: str, report: "Report", currency: str) -> list[str]:
    request = RegisterFileCampaigns(
        workspace_id=workspace_id,
        request_id=new_id("req"),
        platform=report.platform,
        currency=currency,
        names=report.campaigns[currency],
    )
    reply = await runtime.bus.ask(request, FileCampaignsRegistered, REGISTER_SECONDS)
    return list(reply.campaign_ids)
