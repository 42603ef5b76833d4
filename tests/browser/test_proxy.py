"""The deployment guide's own nginx configuration, in front of `fsdash host`."""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from benchmarks.honesty import planted_frame
from fsdash.paths import APP_ROOT
from tests.browser.driver import Dashboard, free_port, listening, wait_until

NGINX = shutil.which("nginx")
LOGIN = {"username": "clinician", "password": "test only"}


@contextmanager
def running(command, port, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(lambda: listening(port))
            yield
        finally:
            process.terminate()


def configure(folder, outer, inner):
    guide = (APP_ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    site = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{outer}").replace("8501", str(inner))
    site = re.sub("/etc/(ssl|nginx)", str(folder), site)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {scratch} {site} }}"
    )
    digest = base64.b64encode(hashlib.sha1(LOGIN["password"].encode()).digest()).decode()
    (folder / "fsdash.htpasswd").write_text(f"{LOGIN['username']}:{{SHA}}{digest}\n")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = ["-keyout", folder / "fsdash.key", "-out", folder / "fsdash.crt"]
    subprocess.run([*certify.split(), *files], check=True, capture_output=True)
    return [NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]


@pytest.mark.skipif(not NGINX, reason="nginx is not on the PATH")
def test_a_study_runs_behind_tls_and_a_login(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("FSDASH_HOME", str(tmp_path))
    monkeypatch.setenv("FSDASH_CORES", "1")
    outer, inner = free_port(), free_port()
    host = [sys.executable, "-m", "fsdash", "host", "localhost", f"--port={inner}"]
    url = f"https://localhost:{outer}/"
    planted_frame(200, 4, (2, 2)).to_csv(tmp_path / "cohort.csv", index=False)
    with running(host, inner), running(configure(tmp_path, outer, inner), outer):
        assert browser.new_context(ignore_https_errors=True).request.get(url).status == 401
        visitor = Dashboard(browser, url, ignore_https_errors=True, http_credentials=LOGIN)
        (cookie,) = (each for each in visitor.context.cookies() if each["name"] == "fsdash_visitor")
        assert cookie["secure"] and cookie["httpOnly"]
        visitor.upload(tmp_path / "cohort.csv")
        visitor.choose("Outcome", "y")
        visitor.run_study()
        visitor.go("Models")
        assert visitor.download("Export", tmp_path / "model").read_bytes().startswith(b"PK")
        visitor.context.close()
