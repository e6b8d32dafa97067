"""The operator's commands in the test's process, which spares each a start. They must not open a chDB folder."""

import asyncio
import json
import os
import tarfile
from contextlib import closing

from click.testing import CliRunner
from pyarrow import parquet

from adsteward.db.database import Database
from adsteward_cli.main import main
from adsteward_cli.operations import records


class Operator:
    def __init__(self, home, **settings):
        self.home, self.settings = home, settings
        self.database_url = settings.get("database_url", f"sqlite:///{home}/records.db")

    def but(self, **settings):
        return Operator(self.home, **self.settings | settings)

    async def run(self, *arguments):
        settings = {"home": self.home, "embedding_model": "off"} | self.settings
        env = {f"ADSTEWARD_{name.upper()}": str(value) for name, value in settings.items()}
        umask = os.umask(0o022)
        try:
            return await asyncio.to_thread(
                CliRunner().invoke, main, list(map(str, arguments)), env=env, catch_exceptions=False
            )
        finally:
            os.umask(umask)

    async def output(self, *arguments):
        done = await self.run(*arguments)
        assert done.exit_code == 0, done.output
        return done.stdout

    async def refusal(self, *arguments):
        done = await self.run(*arguments)
        assert done.exit_code == 1, done.output
        return done.stderr

    async def troubles(self):
        """The doctor's exit code, and the level of each check that is not ok."""
        done = await self.run("doctor", "--json")
        findings = [each for each in json.loads(done.stdout)["findings"] if each["level"] != "ok"]
        assert all(each["remedy"] for each in findings)
        return done.exit_code, {each["check"]: each["level"] for each in findings}

    async def write(self, work):
        with closing(Database(self.database_url)) as db:
            return await db.write(work)

    async def tables(self):
        """Every row, read through today's own tables and not through the backup's code."""
        from adsteward.db.schema import metadata

        def read(connection):
            kept = (table for table in metadata.sorted_tables if table.name not in records.LEFT_OUT)
            return {table.name: sorted(map(repr, connection.execute(table.select()))) for table in kept}

        return await self.write(read)


def contents(path):
    """A backup's performance rows, files and customisations."""
    found = {}
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.startswith("performance/"):
                rows = parquet.read_table(archive.extractfile(member)).to_pylist()
                found[member.name] = sorted(map(repr, rows))
            elif member.name.startswith(("files/", "custom/")):
                found[member.name] = (archive.extractfile(member).read(), member.mode)
    return found
