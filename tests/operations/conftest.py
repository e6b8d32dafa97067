from urllib.parse import urlsplit

import pytest
from clickhouse_connect import get_client

from tests.operations.commands import Operator
from tests.support import servers
from tests.support.api import new_id


@pytest.fixture(scope="session")
def new_clickhouse():
    """Gives the URL of a new, empty database on a server."""
    with servers.clickhouse() as url:

        def new():
            with get_client(dsn=url) as client:
                client.command(f"CREATE DATABASE test_{(name := new_id()[:8])}")
            return urlsplit(url)._replace(path=f"/test_{name}").geturl()

        yield new


@pytest.fixture
def new_place(tmp_path, new_clickhouse):
    """Gives the operator of new, empty stores."""
    return lambda **settings: Operator(tmp_path / new_id()[:8], clickhouse_url=new_clickhouse(), **settings)
