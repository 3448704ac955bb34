"""A real package index on loopback, serving small wheels that the tests build."""

import base64
import functools
import hashlib
import importlib.metadata
import io
import json
import shutil
import ssl
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Computes on the GPU only with its plugin installed and a device visible, as the real one does.
TINY_JAX = """
import importlib.util, os, types
__version__ = {version!r}
release = tuple(int(part) for part in __version__.split(".")[:3])
def devices():
    has_plugin = importlib.util.find_spec("jax_cuda12_plugin") is not None
    on_gpu = has_plugin and os.environ.get("CUDA_VISIBLE_DEVICES", "").startswith("GPU-ok")
    platform = "gpu" if on_gpu and os.environ.get("JAX_PLATFORMS") != "cpu" else "cpu"
    return [types.SimpleNamespace(platform=platform, device_kind=platform)]
class _Array:
    sum = block_until_ready = lambda self: self
numpy = types.SimpleNamespace(arange=lambda n: _Array())
"""


def build_wheel(name, version, code="", requires=(), requires_python="", tag="py3-none-any"):
    """The file name and bytes of a wheel with one package, whose __init__.py is `code`."""
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Python: {requires_python}"] if requires_python else []
    lines += [f"Provides-Extra: {r.split(chr(34))[1]}" for r in requires if "extra ==" in r]
    lines += [f"Requires-Dist: {requirement}" for requirement in requires]
    files = {
        f"{module}/__init__.py": f"__version__ = {version!r}\n{code}",
        f"{info}/METADATA": "\n".join(lines) + "\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    rows = [f"{path},sha256={_hash(text)},{len(text.encode())}" for path, text in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*rows, f"{info}/RECORD,,"]) + "\n"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            # With no date, so that the same code gives the same bytes.
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{module}-{version}-{tag}.whl", buffer.getvalue()


@functools.cache
def _repacked(name):
    installed = importlib.metadata.distribution(name)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        files = [f for f in installed.files if f.hash and f.parts[0] != ".."]
        files = [f for f in files if f.name not in ("INSTALLER", "REQUESTED")]
        for file in files:
            archive.writestr(str(file), file.read_binary())
        record = next(str(file) for file in installed.files if file.name == "RECORD")
        rows = [f"{file},sha256={file.hash.value},{file.size}" for file in files]
        archive.writestr(record, "\n".join([*rows, f"{record},,"]))
    return f"{name.replace('-', '_')}-{installed.version}-py3-none-any.whl", buffer.getvalue()


def _hash(text):
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


class LocalIndex:
    def __init__(self, certificate=None):
        """`certificate` is a trustme one, to serve HTTPS with."""
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self._server.handle_error = lambda *_: None
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        scheme = "https" if certificate else "http"
        self.url = f"{scheme}://127.0.0.1:{self._server.server_port}/simple"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def reset(self):
        self.status_of_missing = 404
        self.pages = {}
        self.files = {}
        self.requests = []
        self.down = False
        self.gives_upload_times = True
        # Seconds to wait before answering, by a part of the path.
        self.delays = {}
        self.password = ""
        self.serves_html = False

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, name, version, date, code="", *, yanked=False, **wheel):
        filename, data = build_wheel(name, version, code, **wheel)
        self._add(name, filename, data, date, yanked, wheel.get("requires_python"))

    def publish_source(self, folder, date):
        """A source distribution of a checkout that is named like lib-1.0."""
        archive = Path(shutil.make_archive(str(folder), "gztar", folder.parent, folder.name))
        self._add(folder.name.rpartition("-")[0], archive.name, archive.read_bytes(), date)

    def publish_pytest(self):
        """The real one that runs these tests, with what it needs."""
        names = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")
        for name in (*names, "pytest-xdist", "execnet"):
            self._add(name, *_repacked(name), "2024-01-01")

    def _add(self, name, filename, data, date, yanked=False, requires_python=None):
        self.files[filename] = data
        self.pages.setdefault(name, []).append(
            {
                "filename": filename,
                "url": f"/files/{filename}",
                "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
                "size": len(data),
                "upload-time": date if "T" in date else f"{date}T12:00:00Z",
                "requires-python": requires_python or None,
                "yanked": yanked,
            }
        )

    def publish_jax(self, version, date, code="", *, jaxlib=True, requires=(), **options):
        """A tiny jax, with `jax.release` as a tuple of numbers, and its jaxlib and CUDA plugin."""
        requires = [
            *requires,
            f'jaxlib=={version}; extra == "cpu"',
            f'jax-cuda12-plugin=={version}; extra == "cuda12"',
        ]
        source = TINY_JAX.format(version=version) + code
        self.publish("jax", version, date, source, requires=requires, **options)
        self.publish("jax-cuda12-plugin", version, date)
        if jaxlib:
            self.publish("jaxlib", version, date)

    def answer(self, path, authorization):
        self.requests.append(path)
        time.sleep(sum(seconds for part, seconds in self.delays.items() if part in path))
        name = path.rstrip("/").rpartition("/")[2]
        expected = "Basic " + base64.b64encode(f"me:{self.password}".encode()).decode()
        if self.down:
            return 503, "text/plain", b""
        if self.password and authorization != expected:
            return 401, "text/plain", b""
        if name in self.files:
            return 200, "application/octet-stream", self.files[name]
        if name not in self.pages:
            return self.status_of_missing, "text/plain", b""
        hidden = () if self.gives_upload_times else ("upload-time",)
        # In text order, as the real index lists them.
        files = sorted(self.pages[name], key=lambda file: file["filename"])
        files = [{k: v for k, v in file.items() if k not in hidden} for file in files]
        if self.serves_html:
            links = (f'<a href="{file["url"]}">{file["filename"]}</a>' for file in files)
            return 200, "text/html", "".join(links).encode()
        page = {"meta": {"api-version": "1.0"}, "name": name, "files": files}
        return 200, "application/vnd.pypi.simple.v1+json", json.dumps(page).encode()


def _handler_for(index):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            status, kind, body = index.answer(self.path, self.headers.get("Authorization"))
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    return Handler
