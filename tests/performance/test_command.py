"""Correcting columns from the command line."""

from asyncio import to_thread

from tests.performance.test_mappings import COLUMNS, LATER, LEDGER


async def test_columns_that_are_named_once_are_used_for_the_next_file(in_demo, tmp_path):
    (ledger := tmp_path / "ledger.csv").write_text(LEDGER)
    (later := tmp_path / "later.csv").write_text(LATER)
    columns = [f"--column={field}={header}" for field, header in COLUMNS.items()]
    assert "--column FIELD=HEADER" in (await to_thread(in_demo.run, "import", ledger)).stderr
    assert "is not FIELD=HEADER" in (await to_thread(in_demo.run, "import", ledger, "--column", "spend")).stderr
    assert "42.75 EUR" in await to_thread(in_demo.output, "import", ledger, *columns, "--save-mapping")
    assert "from a saved mapping:\n  date=when" in await to_thread(in_demo.output, "import", later, "--dry-run")
