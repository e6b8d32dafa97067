"""Preparing the stores for this release."""

import click


@click.command()
def migrate() -> None:
    """Bring SQL and ClickHouse up to date, and create Kafka's topics.

    Services do this as they start. Running it first stops an upgrade before any of them is replaced.
    """
    import asyncio

    from adsteward_cli.configuration import load_settings
    from adsteward_cli.migrating import migrate_stores

    settings = load_settings()
    if not (settings.database_url and settings.clickhouse_url):
        raise click.ClickException(
            "Set ADSTEWARD_DATABASE_URL and ADSTEWARD_CLICKHOUSE_URL. `adsteward up` migrates embedded stores itself."
        )
    asyncio.run(migrate_stores(settings))
