"""Getting models into Ollama: from its own library, from Hugging Face, or from a folder.

These calls block, for the command line.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import httpx

from bot.core.errors import PocketdeskError
from bot.core.logs import redact
from bot.core.settings import Settings
from bot.model.server import authorization

_is_model_file = re.compile(
    r"(config|generation_config|special_tokens_map|added_tokens)\.json"
    r"|model[\w-]*\.safetensors|tokenizer\w*\.(json|model)"
).fullmatch
# Below this size, quantising saves little and costs much quality.
_SMALL_BYTES = 10**9


class Report(Protocol):
    def __call__(self, step: str, done: int = 0, total: int = 0) -> None: ...


def pull(host: str, name: str, report: Report, key: str = "") -> None:
    with _connection(host, key) as ollama:
        _follow(ollama, "/api/pull", {"model": name}, report, f"Ollama could not download {name}")


def import_model(
    settings: Settings, source: str, report: Report, name: str = "", quantize: str = "auto"
) -> str:
    """Build a model from a safetensors repository or folder, and return its name in Ollama."""
    source = re.sub(r"^(https?://)?(huggingface\.co|hf\.co)/|/+$", "", source)
    folder = Path(source).expanduser()
    local = folder.is_dir()
    name = name or re.sub(r"[^\w.-]+", "-", folder.resolve().name, flags=re.ASCII).lower()
    with _connection(settings.ollama_host, settings.server_key) as ollama:
        ollama.get("/api/tags").raise_for_status()  # Fail before a long download, not after it.
        if not local:
            folder = _download(source, settings.cache_dir, report)
        files = sorted(path for path in folder.glob("*") if _is_model_file(path.name))
        weights = sum(path.stat().st_size for path in files if path.suffix == ".safetensors")
        if not weights or folder / "config.json" not in files:
            raise PocketdeskError(
                f"{source} lacks config.json or model.safetensors. "
                "For a GGUF repository, use “ollama pull hf.co/OWNER/NAME”."
            )
        digests = {path.name: _upload(ollama, path, report) for path in files}
        choices = (
            ["q4_K_M", "none"][weights <= _SMALL_BYTES :] if quantize == "auto" else [quantize]
        )
        _create(ollama, name, digests, choices, report)
    if not local:
        shutil.rmtree(folder, ignore_errors=True)
    return name


def _create(
    ollama: httpx.Client, name: str, files: dict[str, str], choices: list[str], report: Report
) -> None:
    """Newer servers will not quantise safetensors, and convert fewer architectures."""
    quantize, *others = choices
    request = {"model": name, "files": files} | (
        {} if quantize == "none" else {"quantize": quantize}
    )
    try:
        _follow(ollama, "/api/create", request, report, f"Ollama could not build {name}")
    except PocketdeskError as error:
        if not (others and "quantiz" in str(error).lower()):
            raise PocketdeskError(
                f"{error}\nThis Ollama may not convert or quantise such a model. Try --quantize "
                "none, or get a GGUF of it with “ollama pull hf.co/OWNER/NAME”."
            ) from error
        report("This Ollama will not quantise it, so it stays at full size and will be slower")
        _create(ollama, name, files, others, report)


def _download(repository: str, cache_dir: Path, report: Report) -> Path:
    """A failed download stays in its folder, so the next try resumes it."""
    from huggingface_hub import errors, hf_hub_download, list_repo_files
    from huggingface_hub.utils import httpx as hub_http  # type: ignore[attr-defined]

    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
        raise PocketdeskError(f"{repository} is neither a folder nor a repository (OWNER/NAME).")
    folder = cache_dir / "imports" / repository.replace("/", "--")
    report(f"Downloading {repository}")
    try:
        for name in filter(_is_model_file, list_repo_files(repository)):
            hf_hub_download(repository, name, local_dir=folder)
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise PocketdeskError(
            f"Hugging Face has no public repository {repository}. Check the name; "
            "for a private or gated one, set HF_TOKEN."
        ) from error
    except (OSError, RuntimeError, hub_http.HTTPError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise PocketdeskError(
            f"{repository} could not be downloaded: {reason}. Trying again resumes it."
        ) from error
    return folder


def _upload(ollama: httpx.Client, path: Path, report: Report) -> str:
    size = path.stat().st_size
    with path.open("rb") as file:
        digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
        file.seek(0)

        def pieces() -> Iterator[bytes]:
            while piece := file.read(2**20):
                if path.suffix == ".safetensors":
                    report(f"copying {path.name}", file.tell(), size)
                yield piece

        if not ollama.head(f"/api/blobs/{digest}").is_success:
            answer = ollama.post(f"/api/blobs/{digest}", content=pieces())
            if not answer.is_success:
                raise PocketdeskError(f"Ollama would not take {path.name}: {answer.text[:200]}")
    return digest


def _follow(
    ollama: httpx.Client, path: str, request: dict[str, Any], report: Report, failure: str
) -> None:
    """Report a job's progress until it succeeds. A failure can come as any line."""
    with ollama.stream("POST", path, json=request) as response:
        for line in filter(None, response.iter_lines()):
            event = json.loads(line)
            if "error" in event:
                raise PocketdeskError(f"{failure}: {event['error']}")
            step = event.get("status", "")
            if step == "success":
                return
            if "sha256:" not in step:
                report(step, event.get("completed", 0), event.get("total", 0))
    raise PocketdeskError(f"{failure}: it stopped before the end.")


def _check_sign_in(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise PocketdeskError(
            "Ollama refused my sign-in. Check POCKETDESK_MODEL_KEY, or the name and password in "
            "OLLAMA_HOST."
        )


@contextmanager
def _connection(host: str, key: str) -> Iterator[httpx.Client]:
    # Converting a large model is silent for minutes, so reads have no time limit.
    timeout = httpx.Timeout(10, read=None, write=None)
    address, headers = redact(host), authorization(key)
    try:
        with httpx.Client(
            base_url=host,
            headers=headers,
            timeout=timeout,
            trust_env=False,
            verify=httpx.create_ssl_context(),
            event_hooks={"response": [_check_sign_in]},
        ) as client:
            yield client
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        raise PocketdeskError(
            f"Ollama isn't answering at {address}. “pocketdesk setup” can install it."
        ) from error
    except (httpx.HTTPStatusError, json.JSONDecodeError) as error:
        raise PocketdeskError(f"What answers at {address} doesn't speak like Ollama.") from error
    except httpx.HTTPError as error:
        raise PocketdeskError("The connection to Ollama broke. Trying again resumes.") from error
    except OSError as error:
        raise PocketdeskError(f"{error.filename} cannot be read: {error.strerror}.") from error
