import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import client_capabilities

from tests.lsp.user import SERVER, User


async def serving(capabilities):
    client = await SERVER.start()
    await client.initialize_session(types.InitializeParams(capabilities))
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client():
    async for client in serving(client_capabilities("visual-studio-code")):
        yield client


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def plain_utf8_client():
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    async for client in serving(types.ClientCapabilities(general=general)):
        yield client


@pytest.fixture
def user(client, tmp_path):
    user = User(client, tmp_path)
    yield user
    user.close_all()
