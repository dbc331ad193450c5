"""An OpenAI-compatible endpoint on the loopback interface. Import the `endpoint` fixture."""

import json

import pytest

from tests.services.movie_apis import FakeService, Handler

KEY = "sk-made-up-key"


class ChatHandler(Handler):
    def do_POST(self):
        fake = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fake.asked.append(request)
        if self.path != "/v1/chat/completions":
            status, body = 404, {}
        elif (sent := self.headers["Authorization"]) != f"Bearer {KEY}":
            status, body = 401, {"error": {"message": f"Incorrect key: {sent}"}}
        else:
            said = fake.reply(json.loads(request["messages"][-1]["content"]))
            status = said if isinstance(said, int) else 200
            body = {"choices": [{"message": {"role": "assistant", "content": said}}]}
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)


@pytest.fixture
def endpoint(settings):
    """Its `reply` turns a pair into the reply's text, or into an HTTP status."""
    fake = FakeService()
    fake.RequestHandlerClass = ChatHandler
    fake.reply = lambda pair: str(pair["candidate"]["year"] % 10 / 10)
    settings.JUDGE_URL, settings.JUDGE_MODEL = f"{fake.url}/v1", "acme/Tiny-1.5"
    settings.JUDGE_KEY = KEY
    with fake.running():
        yield fake
