"""Uploads and downloads, against a stand-in for the Hub on the loopback interface."""

import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import HfApi, constants

import gec_hub
from gec_hub import InputError
from gec_hub.training.run import train

_API = re.compile(r"/api/(model|dataset|space)s/([^/]+/[^/]+)(?:/(\w+).*)?")
_FILE = re.compile(r"/([^/]+/[^/]+)/resolve/[^/]+/(.+)")


def sha(content):
    return hashlib.sha1(content if isinstance(content, bytes) else repr(content).encode()).hexdigest()


class Hub(BaseHTTPRequestHandler):
    """`server.repos` maps a type and an id to its `private` flag and its `files`."""

    def log_message(self, *arguments): ...

    def reply(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append((path, self.headers["Authorization"]))
        api, file = _API.fullmatch(path), _FILE.fullmatch(path)
        repo = self.server.repos.get(api.group(1, 2) if api else file and ("model", file[1]))
        if repo is None:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        files = repo["files"]
        if file and file[2] in files:
            return self.reply(files[file[2]], ETag=f'"{sha(files[file[2]])}"', X_Repo_Commit=sha(files))
        if file or (api[3] == "tree" and path.count("/") > 6):
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha(files))
        if api[3] == "tree":
            return self.reply(
                [{"type": "file", "path": n, "size": len(c), "oid": sha(c)} for n, c in files.items()]
            )
        siblings = [{"rfilename": name} for name in files]
        self.reply({"id": api[2], "sha": sha(files), "private": repo["private"], "siblings": siblings})

    do_HEAD = do_GET

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        if self.headers["Authorization"] != "Bearer hf_test":
            return self.reply({"error": "Invalid username or password."}, 401)
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        kind, name, action = _API.fullmatch(path).groups()
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [file | {"uploadMode": "regular", "shouldIgnore": False} for file in files]}
            )
        files = self.server.repos[kind, name]["files"]
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{sha(files)}", "commitOid": sha(files)})

    def create(self, request):
        kind, name = request.get("type") or "model", f"{request['organization']}/{request['name']}"
        status = 409 if (kind, name) in self.server.repos else 200
        private = request.get("private") or request.get("visibility") == "private"
        self.server.repos.setdefault((kind, name), {"private": private, "files": {}})
        self.reply({"url": f"{self.server.url}/{'' if kind == 'model' else f'{kind}s/'}{name}"}, status)


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repos, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        # These two were made from the address at import, and would still lead to the real Hub.
        files = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr("transformers.utils.hub._hf_api", HfApi(server.url))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "hf_test")
        yield server
        server.shutdown()


FRESH = """
import json, sys
from transformers import AutoModel, AutoTokenizer, pipeline

for name in sys.argv[1:]:
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    AutoTokenizer.from_pretrained(name)
    print(type(model).__module__)
import gec_hub, gec_hub.hub.pipelines

for name in sys.argv[1:]:
    edits = gec_hub.load(name).detect("he go home.").edits
    spans = pipeline("gec-detection", name)("he go home.")
    print(json.dumps([[edit.confidence for edit in edits], [span["score"] for span in spans]]))
"""


@pytest.fixture(scope="module")
def adapter(make_recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    train(make_recipe({"steps": 40}, lora={}, validation={}, test=[], inference_precision="auto"), folder)
    return folder


def test_pushed_models_load_in_a_fresh_process(hub, cli, trained_families, adapter, encoder, tmp_path):
    folders = {
        f"me/{name}": trained_families(name).folder for name in ("bilstm_detector", "encoder_detector")
    }
    adapter = shutil.copytree(adapter, tmp_path / "adapter")
    assert "base is a folder on this machine" in cli("push", adapter, "me/adapter").err
    expected = {
        name: gec_hub.load(folder, threshold=0.01 if folder == adapter else None).detect("he go home.")
        for name, folder in (folders | {"me/adapter": adapter}).items()
    }

    base = {path.name: path.read_bytes() for path in Path(encoder).iterdir()}
    hub.repos["model", "me/base"] = {"private": False, "files": base}
    config = json.loads((adapter / "config.json").read_text())
    (adapter / "config.json").write_text(
        json.dumps(config | {"base_model": "me/base", "thresholds": {"threshold": 0.01}})
    )
    for name, folder in (folders | {"me/adapter": adapter}).items():
        assert cli("push", folder, name).out == f"{hub.url}/{name}\n"

    environment = os.environ | {
        "HF_ENDPOINT": hub.url,
        "HF_HUB_OFFLINE": "0",
        "HF_HOME": str(tmp_path / "home"),
    }
    environment |= {"HF_HUB_CACHE": str(tmp_path / "home/hub"), "HF_HUB_DISABLE_XET": "1"}
    done = subprocess.run(
        [sys.executable, "-c", FRESH, *expected], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert all(line.startswith("gec_hub.models.") for line in lines[:3])
    for line, found in zip(lines[3:], expected.values(), strict=True):
        assert found.edits and json.loads(line) == [pytest.approx([e.confidence for e in found.edits])] * 2


@pytest.mark.parametrize("precision", ["int8", "bf16"], ids=["ONNX Runtime", "torch"])
def test_the_hubs_options_reach_the_base_and_a_cached_one_costs_no_request(
    hub, adapter, encoder, tmp_path, precision
):
    base = {path.name: path.read_bytes() for path in Path(encoder).iterdir()}
    hub.repos["model", "me/base"] = {"private": True, "files": base}
    folder = shutil.copytree(adapter, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"base_model": "me/base", "base_revision": sha(base)})
    )
    load = partial(gec_hub.load, folder, precision=precision, cache_dir=tmp_path / "cache", token="hf_own")

    with pytest.raises(InputError, match="cannot load me/base"):
        load(local_files_only=True)
    assert not hub.asked
    load()
    assert (f"/me/base/resolve/{sha(base)}/model.safetensors", "Bearer hf_own") in hub.asked
    assert list(tmp_path.glob("cache/models--me--base/snapshots/*/model.safetensors"))
    hub.asked.clear()
    shutil.rmtree(tmp_path / "cache/prepared", ignore_errors=True)
    assert load(threshold=0.0).detect("he go home.").edits and not hub.asked
    load(revision="other")
    assert "/revision/other" in hub.asked[0][0]


def test_a_hub_model_is_downloaded_once(hub, cli, detector, tmp_path):
    assert cli("push", detector.folder, "me/m").status == 0
    first = gec_hub.load("me/m", cache_dir=tmp_path).detect("he go home.")
    hub.asked.clear()
    assert gec_hub.load("me/m", cache_dir=tmp_path).detect("he go home.").edits == first.edits != []
    assert not hub.asked
    with pytest.raises(InputError, match="cannot load me/absent"):
        gec_hub.load("me/absent", cache_dir=tmp_path)


def test_a_push_is_private_and_replaces_nothing_unasked(hub, cli, detector):
    assert cli("push", detector.folder, "me/m", "--dry-run").status == 0 and not hub.repos
    assert cli("push", detector.folder, "me/m").status == 0
    repo = hub.repos["model", "me/m"]
    assert (
        repo["private"] and "README.md" in repo["files"] and not any(".run" in name for name in repo["files"])
    )
    repo["files"] |= {"adapter/adapter_model.safetensors": b"old", "LICENSE": b"mine"}
    assert "--update" in cli("push", detector.folder, "me/m").err
    assert cli("push", detector.folder, "me/m", "--update").status == 0
    assert "LICENSE" in repo["files"] and "adapter/adapter_model.safetensors" not in repo["files"]
    repo["private"] = False
    assert "is public" in cli("push", detector.folder, "me/m", "--update").err


def test_a_dataset_and_a_metric(hub, cli, toy, write, tmp_path):
    assert cli("data", "export", toy / "dev.tsv", tmp_path / "set").status == 0
    write("set/.env", "secret")
    pushed = json.loads(cli("push", tmp_path / "set", "me/set", "--public", "--json").out)
    repo = hub.repos["dataset", "me/set"]
    assert repo["files"] == {name: (tmp_path / "set" / name).read_bytes() for name in pushed["files"]}
    assert not repo["private"] and ".env" not in repo["files"]
    for name in ("gec_m2.py", "README.md", "requirements.txt"):
        write(f"gec_m2/{name}", "text")
    assert "push it as OWNER/gec_m2" in cli("push", tmp_path / "gec_m2", "me/other").err
    assert cli("push", tmp_path / "gec_m2", "me/gec_m2").status == 0
    assert len(hub.repos["space", "me/gec_m2"]["files"]) == 3


def test_failures_give_a_message(hub, cli, detector, toy, monkeypatch):
    assert "not a model, a dataset" in cli("push", toy, "me/m").err
    assert "not a repository id" in cli("push", detector.folder, "a/b/c").err
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert "hf auth login" in cli("push", detector.folder, "me/m").err
