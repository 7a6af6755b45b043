"""A real git remote: a bare repository, also served over HTTP behind a password."""

import asyncio
import base64
import os
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer


def git(folder, *arguments):
    who = ("-c", "user.name=Sam", "-c", "user.email=sam@example.com")
    done = subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().strip()


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(path): (folder / path).read_bytes() for path in paths if path.parts[0] != ".git"}


class Repository:
    def __init__(self, path):
        self.path = path
        git(path.parent, "init", "--bare", "-b", "main", path)

    def clone(self, *options):
        folder = Path(tempfile.mkdtemp(dir=self.path.parent))
        git(folder, "clone", *options, self.path, ".")
        return folder

    def files(self, *options):
        return files_in(self.clone(*options))

    def log(self):
        return git(self.path, "log", "--all", "--format=%s").splitlines()

    def push(self, files, branch="main"):
        """As someone else would, by hand."""
        folder = self.clone()
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        git(folder, "add", "--force", ".")
        git(folder, "commit", "-m", "By hand")
        git(folder, "push", "origin", f"HEAD:refs/heads/{branch}")

    def hook(self, name, script):
        (self.path / "hooks").mkdir(exist_ok=True)
        (self.path / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.path / "hooks" / name).chmod(0o755)

    @asynccontextmanager
    async def served(self, login):
        """Yields the server. Anyone may read, as on a public repository; `login` may push."""

        async def answer(request):
            expected = f"Basic {base64.b64encode(login.encode()).decode()}"
            is_known = request.headers.get("Authorization") == expected
            if "receive-pack" in request.path_qs and not is_known:
                return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'})
            environment = {
                "PATH": os.environ["PATH"],
                "GIT_PROJECT_ROOT": str(self.path.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
                "REMOTE_USER": "sam",
                "REQUEST_METHOD": request.method,
                "PATH_INFO": request.path,
                "QUERY_STRING": request.query_string,
                "CONTENT_TYPE": request.content_type,
            }
            done = await asyncio.to_thread(
                subprocess.run,
                ["git", "http-backend"],
                input=await request.read(),
                env=environment,
                capture_output=True,
            )
            head, _, body = done.stdout.partition(b"\r\n\r\n")
            headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
            status = int(headers.pop("Status", "200")[:3])
            return web.Response(body=body, status=status, headers=headers)

        application = web.Application(client_max_size=2**27)
        application.router.add_route("*", "/{path:.*}", answer)
        async with TestServer(application, host="127.0.0.1") as server:
            yield server
