"""A stand-in for an OpenAI-compatible server, on a port of the loopback that the system picks."""

import base64
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


@dataclass
class Raw:
    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    authorization: str | None
    body: dict

    def parts(self, kind):
        return [part[kind] for part in self.body["messages"][0]["content"] if part["type"] == kind]

    @property
    def text(self):
        return self.parts("text")[0]

    @property
    def pictures(self):
        urls = [part["url"] for part in self.parts("image_url")]
        start = "data:image/png;base64,"
        return [base64.b64decode(url.removeprefix(start), validate=True) for url in urls]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, self.headers["Authorization"], body)
        self.server.requests.append(request)
        reply = self.server.replies.pop(0) if self.server.replies else Raw(410, "no more replies")
        if callable(reply):
            reply = reply(request)
        if reply is SILENCE:
            self.server.closing.wait()
            return
        if not isinstance(reply, Raw):
            content = reply if isinstance(reply, str) else json.dumps(reply)
            reply = Raw(200, json.dumps({"choices": [{"message": {"content": content}}]}))
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body.encode()), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(*replies):
    """Each reply is what the model says, a Raw, SILENCE, or a function that gives one of those."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.closing = list(replies), [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
