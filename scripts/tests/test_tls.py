"""TLS on the listener and to NATS, with the certificates of deploy/make-secrets."""

import subprocess

import pytest

import dramaturg as library
from device_rig import call, dramaturg
from rig import PATIENCE, ROOT, Broker, Show, until

LIBRARY = (ROOT / "clients" / "javascript" / "src" / "dramaturg.js").as_uri()
SHOW = """<show name="Safe"><agent name="A">
  <action signal="SAY" params="word"><gfxcommand>{@word}</gfxcommand></action>
</agent></show>"""


@pytest.fixture
def tls(tmp_path, monkeypatch):
    (tmp_path / "show.xml").write_text(SHOW)
    call(str(ROOT / "deploy" / "make-secrets"), tmp_path / "secrets")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "secrets" / "tls" / "ca.pem"))
    return tmp_path / "secrets" / "tls"


def refusal(folder, *words, **variables):
    done = dramaturg(folder, *words, **variables)
    assert done.returncode == 2, done.stderr
    return done.stderr


def test_with_a_certificate_all_but_health_needs_tls_and_the_token(tls, tmp_path):
    flags = ("--tls-cert", str(tls / "cert.pem"), "--tls-key", str(tls / "key.pem"))
    with Show(tmp_path, tmp_path, *flags, "--token", "t") as show:
        secure, plain = f"https://{show.address}", f"http://{show.address}"
        until(lambda: f"is at {secure}" in show.said(), "its address")
        send = ("send", "A", "SAY", "hello", "--connect")
        with library.connect("screen", secure, token="t", timeout=PATIENCE) as client:
            assert dramaturg(tmp_path, *send, secure, "--token", "t").returncode == 0
            assert next(iter(client)).text == "hello"
        assert "needs its token" in refusal(tmp_path, *send, secure)
        assert "needs TLS" in refusal(tmp_path, *send, plain, "--token", "t")
        assert "no secure link" in refusal(tmp_path, *send, secure, SSL_CERT_FILE="/dev/null")

        trust, token = ("-cacert", tls / "ca.pem"), ("-H", "authorization: Bearer t")
        assert "StoryService" in call("grpcurl", *trust, *token, show.address, "list")
        curl = ("curl", "-sSi", "--noproxy", "*", "--cacert", tls / "ca.pem", *token)
        assert "dramaturg_tick_seconds" in call(*curl, f"{secure}/metrics")
        assert "needs TLS" in call(*curl, f"{plain}/metrics")
        assert " 200 " in call(*curl, f"{plain}/health")
        assert "; Secure" in call(*curl, "-H", "accept: text/html", f"{secure}/stage/?token=t")

        code = f"""import {{ connect }} from "{LIBRARY}";
          const client = await connect("page", {{ address: "{secure}", token: "t" }});
          await client.send("A", "SAY", "again");
          process.exit(0);"""
        node = ["node", "--experimental-websocket", "--input-type=module", "--eval", code]
        subprocess.run(
            ["env", f"NODE_EXTRA_CA_CERTS={tls}/ca.pem", *node], check=True, timeout=PATIENCE
        )


def test_a_certificate_that_cannot_be_used_is_refused_with_the_reason(tls, tmp_path):
    for cert, key, why in (
        ("key.pem", "key.pem", "has no certificate"),
        ("cert.pem", "cert.pem", "has no private key"),
        ("ca.pem", "key.pem", "cannot be used together"),
        ("cert.pem", "lost.pem", "lost.pem"),
    ):
        flags = ("--tls-cert", tls / cert, "--tls-key", tls / key)
        assert why in refusal(tmp_path, "serve", "planner", *flags)
    assert "--tls-key" in refusal(tmp_path, "run", tmp_path, "--tls-cert", tls / "cert.pem")


def test_the_bus_takes_tls_and_a_password(tls, tmp_path):
    flags = ("--tls", "--tlscert", f"{tls}/cert.pem", "--tlskey", f"{tls}/key.pem")
    with Broker(tmp_path, *flags, "--user", "u", "--pass", "p") as broker:
        bus, send = f"tls://u:p@{broker.address}", ("send", "A", "SAY", "hello", "--bus")
        with (
            Show(tmp_path, tmp_path, "--bus", bus),
            library.connect("screen", bus, show="Safe", timeout=PATIENCE) as client,
        ):
            assert dramaturg(tmp_path, *send, bus).returncode == 0
            assert next(iter(client)).text == "hello"
        assert "refused us" in refusal(tmp_path, *send, f"tls://{broker.address}")
        assert "SSL_CERT_FILE" in refusal(tmp_path, *send, bus, SSL_CERT_FILE="/dev/null")
