"""Thirty visitors on one server, over its websocket: python -m benchmarks.speed.classroom."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import numpy as np
import psutil
import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from .engine import plain
from .server import Server, serve
from .timing import duration, heading, row

VISITORS, PAUSE, MOVES = 30, 5.0, 12
_NOISES = ("0.3", "0.4", "0.5", "0.6", "0.8", "1.0", "1.2", "1.5")


class Visitor:
    def __init__(self, socket: websockets.ClientConnection) -> None:
        self.socket, self.session, self.heard = socket, "", b""
        self.widgets: dict[str, str] = {}

    async def send(self, message: BackMsg) -> None:
        await self.socket.send(message.SerializeToString())

    async def receive(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self.socket.recv(), 120)
        message = ForwardMsg.FromString(raw)
        self.heard += raw if message.WhichOneof("type") == "delta" else b""
        self.session = self.session or message.new_session.initialize.session_id
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        assert kind != "exception", "the page failed"
        if kind in ("slider", "file_uploader"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind).id
        return message

    async def until_finished(self) -> None:
        while (await self.receive()).WhichOneof("type") != "script_finished":
            pass


@asynccontextmanager
async def _visit(server: Server) -> AsyncIterator[Visitor]:
    address = f"{server.url.replace('http', 'ws')}/_stcore/stream"
    options = {"subprotocols": ["streamlit"], "origin": server.url, "max_size": None, "proxy": None}
    async with websockets.connect(address, **options) as socket:
        yield Visitor(socket)


async def _slide(server: Server, number: int, moves: int) -> tuple[list[float], int]:
    """The seconds to each update of both charts, and how many verdicts came before the next."""
    await asyncio.sleep(PAUSE * number / VISITORS)
    times, verdicts = [], 0
    async with _visit(server) as visitor:
        for move in range(moves + 1):
            message = BackMsg()
            message.rerun_script.page_name = "lab"
            # A new sample each time, so that nothing is answered from memory.
            message.rerun_script.query_string = (
                f"lab_seed={number}&lab_rows={(50, 60, 40)[move // 9]}"
            )
            if move:
                slider = message.rerun_script.widget_states.widgets.add(id=visitor.widgets["Noise"])
                slider.string_array_value.data.append(_NOISES[move % len(_NOISES)])
            began, charts, visitor.heard = time.perf_counter(), 0, b""
            await visitor.send(message)
            while charts < 2:
                charts += (await visitor.receive()).delta.new_element.HasField("plotly_chart")
            times.append(time.perf_counter() - began)
            with suppress(TimeoutError):
                async with asyncio.timeout(PAUSE - times[-1]):
                    while True:
                        await visitor.receive()
            verdicts += move > 0 and b"one sample: " in visitor.heard
    return times[1:], verdicts


async def sliding(server: Server) -> None:
    lone, _ = await _slide(server, 0, 12)
    visits = asyncio.gather(*(_slide(server, number, MOVES) for number in range(VISITORS)))
    memory = []
    while not visits.done():
        await asyncio.wait([visits], timeout=30)
        memory.append(f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f}")
    crowd = [taken for times, _ in visits.result() for taken in times]
    slow, usual = np.quantile(crowd, 0.95), np.median(lone)
    row("a lone visitor's curve update, median", duration(usual))
    row(
        f"95% of the class's {len(crowd)} updates",
        f"{duration(slow)}, {slow / usual:.1f} times that",
    )
    row("verdicts that came before the next move", f"{sum(n for _, n in visits.result())}")
    row("server memory every 30 s, MB", ", ".join(memory))


def _put(server: Server, path: str, data: bytes) -> None:
    with requests.Session() as browser:
        browser.trust_env = False
        token = browser.get(f"{server.url}/_stcore/health").cookies["_streamlit_xsrf"]
        sent = {"headers": {"X-Xsrftoken": token}, "files": {"file": ("class.csv", data)}}
        browser.put(server.url + path, **sent).raise_for_status()


async def _upload(server: Server, number: int) -> float:
    """Every file has the same name and shape; only its values and a mark in its header differ."""
    frame = plain(300, 12).sample(frac=1, replace=True, random_state=number) + plain(300, 12).values
    data = frame.rename(columns={"x0": f"mark{number}mark"}).to_csv(index=False).encode()
    async with _visit(server) as visitor:
        await visitor.send(BackMsg(rerun_script={}))
        await visitor.until_finished()
        began = time.perf_counter()
        request = {"request_id": "1", "file_names": ["class.csv"], "session_id": visitor.session}
        await visitor.send(BackMsg(file_urls_request=request))
        while not (answer := await visitor.receive()).HasField("file_urls_response"):
            pass
        urls = answer.file_urls_response.file_urls[0]
        await asyncio.to_thread(_put, server, urls.upload_url, data)
        file = {"name": "class.csv", "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        box = {
            "id": visitor.widgets["Upload your own table"],
            "file_uploader_state_value": {"uploaded_file_info": [file]},
        }
        await visitor.send(BackMsg(rerun_script={"widget_states": {"widgets": [box]}}))
        await visitor.until_finished()
        assert re.search(rb"300 rows (find|keep)", visitor.heard), "no verdict came"
        marks = set(re.findall(rb"mark(\d+)mark", visitor.heard))
        assert marks == {str(number).encode()}, "a visitor saw another's data"
        return time.perf_counter() - began


async def uploading(server: Server) -> None:
    times = await asyncio.gather(*(_upload(server, number) for number in range(VISITORS)))
    row("all upload at once: the slowest verdict", duration(max(times)))


if __name__ == "__main__":
    heading(f"{VISITORS} visitors", "with no error")
    with serve() as running:
        asyncio.run(sliding(running))
        asyncio.run(uploading(running))
