"""The extension in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.ipython.cells import DATA, LOAD, NO_SCALE, SCALE, STUDY


@pytest.fixture
def client(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("JUPYTER_PLATFORM_DIRS", "1")
    notebook = nbformat.v4.new_notebook()
    return NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}})


def test_a_batch_run_has_each_leak_under_its_cell_even_the_last(client):
    never_waits = "import leaklint.ipython.extension as e; e._SECONDS_WAITED = 0"
    sources = [DATA, SCALE, LOAD, never_waits, STUDY, NO_SCALE, STUDY, "%leaklint", SCALE, STUDY]
    client.nb.cells = [nbformat.v4.new_code_cell(source) for source in sources]
    cells = client.execute().cells
    assert [len(cell.outputs) for cell in cells] == [0, 0, 0, 0, 1, 0, 0, 1, 0, 1]
    for cell in (cells[4], cells[9]):
        assert all("LK102" in cell.outputs[0].data[kind] for kind in ("text/html", "text/plain"))
    assert cells[7].outputs[0].data["text/plain"] == "leaklint: no findings."


async def test_a_front_end_gets_a_slow_result_in_the_place_kept_for_it(client):
    async def run(source, cell_id):
        """Asks as JupyterLab does, and returns the next output that has something in it."""
        content = {"code": source, "silent": False, "store_history": True, "allow_stdin": True}
        request = client.kc.session.msg("execute_request", content, metadata={"cellId": cell_id})
        client.kc.shell_channel.send(request)
        places = set()
        while True:
            message = await client.kc.get_iopub_msg(timeout=120)
            content = message["content"]
            assert message["msg_type"] != "error"
            if message["msg_type"] == "display_data":
                assert content["data"] == {}
                if message["parent_header"]["msg_id"] == request["header"]["msg_id"]:
                    places.add(content["transient"]["display_id"])
            elif message["msg_type"] == "update_display_data":
                assert content["transient"]["display_id"] in places
                return content["data"]["text/html"]

    async with client.async_setup_kernel():
        never_waits = "import leaklint.ipython.extension as e; e._SECONDS_WAITED = 0"
        await client.kc.execute(f"{LOAD}\n{never_waits}\n{DATA}\n{SCALE}", reply=True)
        assert "LK102" in await run(STUDY, "study")
        assert "LK102" in await run(f"{STUDY}\npass", "study")
