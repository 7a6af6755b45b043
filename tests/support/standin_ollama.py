"""A stand-in for the `ollama` program: `serve` listens at OLLAMA_HOST and manages models.

Its state is ~/ollama.json: `models` maps a name to what /api/show says of it, `library` lists
the names that can be pulled, and `created` records each /api/create request.
"""

import hashlib
import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

STATE = Path.home() / "ollama.json"
CHAT_MODEL = {
    "capabilities": ["completion"],
    "model_info": {"general.architecture": "llama", "llama.context_length": 8192},
}
blobs = set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        state = self.state()
        if self.path == "/api/version":
            self.answer({"version": state.get("version", "0.24.0")})
        else:
            self.answer({"models": [{"name": name} for name in state["models"]]})

    def do_HEAD(self):
        self.answer(status=200 if self.path.rpartition("/")[2] in blobs else 404)

    def do_POST(self):
        body = self.body()
        if self.path.startswith("/api/blobs/"):
            digest = f"sha256:{hashlib.sha256(body).hexdigest()}"
            blobs.add(digest)
            self.answer(status=201 if self.path.endswith(digest) else 400)
            return
        request = json.loads(body)
        name = request["model"] if ":" in request["model"] else request["model"] + ":latest"
        getattr(self, self.path.removeprefix("/api/"))(name, request, self.state())

    def show(self, name, request, state):
        found = state["models"].get(name)
        self.answer(found or {"error": f"model '{name}' not found"}, status=200 if found else 404)

    def chat(self, name, request, state):
        words = {"message": {"content": f"Hello from {name}."}, "done": False}
        self.answer(words, {"done": True, "done_reason": "stop", "prompt_eval_count": 40})

    def pull(self, name, request, state):
        start = {"status": "pulling manifest"}
        layer = {"status": "pulling 3e4cb1417446", "total": 4000}
        if name in state["library"]:
            self.add(name, state)
            self.answer(start, layer, layer | {"completed": 4000}, {"status": "success"})
        else:
            self.answer(start, {"error": "pull model manifest: no such host"})

    def create(self, name, request, state):
        assert set(request["files"].values()) <= blobs
        if "quantize" in request and state.get("version") == "0.40.0":
            self.answer({"error": "unsupported quantization type for safetensors"}, status=400)
            return
        state["created"].append(request)
        self.add(name, state)
        self.answer({"status": "converting model"}, {"status": "success"})

    def add(self, name, state):
        state["models"][name] = CHAT_MODEL
        STATE.write_text(json.dumps(state))

    def state(self):
        return json.loads(STATE.read_text())

    def body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def answer(self, *lines, status=200):
        self.send_response(status)
        self.end_headers()
        self.wfile.write("".join(json.dumps(line) + "\n" for line in lines).encode())


if __name__ == "__main__":
    assert "TELEGRAM_BOT_TOKEN" not in os.environ
    address = urlsplit(os.environ["OLLAMA_HOST"])
    ThreadingHTTPServer((address.hostname, address.port), Handler).serve_forever()
