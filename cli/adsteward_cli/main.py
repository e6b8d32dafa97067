"""The `adsteward` command. Each command imports what it needs itself, so that the quick ones start quickly."""

import click

from adsteward_cli.commands import (
    admin,
    approvals,
    ask,
    audit,
    dead_letters,
    evaluate,
    imports,
    mcp,
    migrate,
    operations,
    reindex,
    servers,
)


class _Command(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from adsteward.errors import Problem  # which loads pydantic

            if isinstance(error, Problem):
                raise click.ClickException(error.text.en) from None
            raise


@click.group(cls=_Command, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="adsteward")
def main() -> None:
    """An agent that runs your advertising, and changes nothing until a person approves."""


for command in (
    servers.up,
    servers.serve,
    migrate.migrate,
    admin.workspace,
    admin.link,
    ask.ask,
    mcp.mcp,
    imports.import_report,
    approvals.approvals,
    audit.audit,
    reindex.reindex,
    evaluate.evaluate,
    operations.doctor,
    operations.backup,
    operations.restore,
    dead_letters.dead_letters,
):
    main.add_command(command)
