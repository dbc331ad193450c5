"""TMDb and OMDb on the loopback interface. Import the `tmdb` or `omdb` fixture to use one."""

import json
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

TOKEN, API_KEY, OMDB_KEY = "made.up.token", "0123456789abcdef" * 2, "c0ffee42"


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        url, fake = urlsplit(self.path), self.server
        query = dict(parse_qsl(url.query))
        subject = query.get("i", url.path)
        fake.asked.append(subject)
        time.sleep(fake.latency)
        if fake.faults[subject]:
            status, body, headers = fake.faults[subject].pop(0)
        else:
            (status, body), headers = fake.answer(subject, query, self.headers), {}
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class FakeService(ThreadingHTTPServer):
    request_queue_size, latency = 64, 0

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.movies, self.asked, self.faults = {}, [], defaultdict(list)

    def fail(self, subject, status, body=b"", headers=None, times=1):
        """Spoil the next answers about `subject`: a path for TMDb, an IMDb id for OMDb."""
        self.faults[subject] += [(status, body, headers or {})] * times

    @contextmanager
    def running(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        with self:
            try:
                yield self
            finally:
                self.shutdown()


class FakeTmdb(FakeService):
    def add(self, id, imdb_id, similar=(), recommendations=(), **details):
        self.movies[id] = {
            "id": id,
            "imdb_id": imdb_id and f"tt{imdb_id:07d}",
            "overview": f"Plot of entry {id}.",
            "similar": list(similar),
            "recommendations": list(recommendations),
            **details,
        }

    def answer(self, path, query, headers):
        if headers["Authorization"] != f"Bearer {TOKEN}" and query.get("api_key") != API_KEY:
            return 401, {"success": False, "status_code": 7, "status_message": "Bad key."}
        kind, id, *rest = path.strip("/").split("/")
        if kind == "find":
            found = [{"id": m["id"]} for m in self.movies.values() if m["imdb_id"] == id]
            return 200, {"movie_results": found, "tv_results": [{"id": 1}]}
        if (movie := self.movies.get(int(id))) is None:
            return 404, {"success": False, "status_code": 34, "status_message": "Not here."}
        if rest:
            return 200, self.page(movie[rest[0]], int(query["page"]))
        return 200, movie | {n: self.page(movie[n], 1) for n in ("similar", "recommendations")}

    def page(self, ids, number):
        rows = [
            {"id": id, "adult": self.movies.get(id, {}).get("adult", False)}
            for id in ids[20 * number - 20 : 20 * number]
        ]
        return {"page": number, "results": rows, "total_pages": -(-len(ids) // 20)}


class FakeOmdb(FakeService):
    quota = 1000

    def add(self, imdb_id, **fields):
        plot = f"Plot of title {imdb_id}."
        self.movies[f"tt{imdb_id:07d}"] = {"Response": "True", "Plot": plot, **fields}

    def answer(self, imdb_id, query, headers):
        if query.get("apikey") != OMDB_KEY:
            return 401, {"Response": "False", "Error": "Invalid API key!"}
        self.quota -= 1
        if self.quota < 0:
            return 401, {"Response": "False", "Error": "Request limit reached!"}
        return 200, self.movies.get(imdb_id, {"Response": "False", "Error": "Incorrect IMDb ID."})


@pytest.fixture
def tmdb(settings):
    with FakeTmdb().running() as fake:
        settings.TMDB_BASE_URL, settings.TMDB_TOKEN = fake.url, TOKEN
        yield fake


@pytest.fixture
def omdb(settings):
    with FakeOmdb().running() as fake:
        settings.OMDB_BASE_URL, settings.OMDB_KEY = fake.url, OMDB_KEY
        yield fake
