"""Commands that run services."""

import click

from adsteward_cli.loading import loading

DEFAULT_PORT = 8081

_port = click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)


@click.command()
@click.option("--demo", is_flag=True, help="Add a workspace with a simulated market.")
@_port
def up(demo: bool, port: int) -> None:
    """Run everything on this machine, and print a sign-in link."""
    from adsteward_cli import http_server
    from adsteward_cli.configuration import load_settings
    from adsteward_cli.home import Home

    settings = load_settings()
    home = Home(settings.home)
    home.create()
    with home.claimed(), http_server.listen("127.0.0.1", port) as listener:
        with loading():
            from adsteward_cli.up import run_everything

        http_server.run(run_everything(settings, listener, demo))


@click.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--host", default="127.0.0.1", show_default=True)
@_port
def serve(names: tuple[str, ...], host: str, port: int) -> None:
    """Run the named services against the configured servers."""
    with loading():
        from adsteward_cli import http_server, monitoring, wiring
        from adsteward_cli.configuration import load_settings, require_servers

    if unknown := set(names) - set(wiring.SERVICES):
        raise click.UsageError(f"No such service: {', '.join(unknown)}. The services are {', '.join(wiring.SERVICES)}.")
    settings = load_settings()
    require_servers(settings)

    async def run() -> None:
        async with (
            monitoring.running(settings, f"adsteward-{'-'.join(names)}", names, host) as runtime,
            http_server.serving(wiring.http_app(runtime, names), listener),
        ):
            click.echo(f"Serving {', '.join(names)} on {host}:{port}.")
            await http_server.until_stopped()

    with http_server.listen(host, port) as listener:
        http_server.run(run())
