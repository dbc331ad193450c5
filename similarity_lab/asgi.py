"""The site as granian serves it.

Its WSGI mode blanks any header with a non-ASCII byte, so one such cookie from a parent domain
would hide all of ours. Django's own ASGI handler reads every body before it can be refused, and
a2wsgi's middleware changes threads for every part of a response, which doubles a request's cost.
"""

import asyncio
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any
from urllib.parse import quote

from a2wsgi.wsgi import Body, build_environ

from similarity_lab import wsgi
from similarity_lab.server import THREADS_PER_WORKER

ASCII = bytes(range(128))
# Nearly every response is one part. Between parts, a slow download holds no thread.
PART_BYTES = 2**20

_threads = ThreadPoolExecutor(THREADS_PER_WORKER)


async def application(scope: Any, receive: Any, send: Any) -> None:
    # a2wsgi fails on an unescaped query, and would take X_Forwarded_For for the proxy's header.
    scope["query_string"] = quote(scope["query_string"], safe=ASCII).encode()
    scope["headers"] = [header for header in scope["headers"] if b"_" not in header[0]]

    # It also needs a coroutine here, where granian gives a future.
    async def next_message() -> Any:
        return await receive()

    loop = asyncio.get_running_loop()
    environ = build_environ(scope, Body(loop, next_message))
    start: dict[str, Any] = {"type": "http.response.start"}
    parts = _respond(environ, start)
    try:
        part = await loop.run_in_executor(_threads, next, parts)
        await send(start)
        while part["more_body"]:
            await send(part)
            part = await loop.run_in_executor(_threads, next, parts)
    except Exception:
        await loop.run_in_executor(_threads, parts.close)
        raise
    await send(part)


def _respond(environ: Any, start: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
    def start_response(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        start["status"] = int(status[:3])
        start["headers"] = [(n.encode(), value.strip().encode("latin-1")) for n, value in headers]

    body = bytearray()
    with closing(wsgi.application(environ, start_response)) as response:
        for chunk in response:
            if len(body) >= PART_BYTES:
                yield {"type": "http.response.body", "body": bytes(body), "more_body": True}
                body.clear()
            body += chunk
    yield {"type": "http.response.body", "body": bytes(body), "more_body": False}
