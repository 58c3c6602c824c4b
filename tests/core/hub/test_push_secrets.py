"""What stops a push, and what does not."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import sqlite3
import tarfile
import zipfile

import pytest

from support.programs import succeeded
from support.projects import plain_app
from support.shipping import ID, TOKEN, changes, failed_with, noise, on_hub, push, small_project

OPENAI = "sk-proj-" + "Ab3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6kL9n"
GOOGLE = "AIza" + "SyD4kL9mN2pQ7rS1tU6vW3xY8zA5bC0dE-f"
AWKWARD = 'Tr0ub"ad\\ôr-99x'
MEBIBYTE = 2**20


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def database(*row):
    connection = sqlite3.connect(":memory:")
    connection.execute("create table settings (a, b, c)")
    connection.execute("insert into settings values (?, ?, ?)", row)
    connection.commit()
    return connection.serialize()


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"notes.txt": "plain"})


def encrypted():
    packed = bytearray(zipped({"notes.txt": "plain"}))
    for flags in (6, packed.index(b"PK\1\2") + 8):
        packed[flags] |= 1
    return bytes(packed)


LEAKS = {
    "db.py": (
        '\nURL = "postgresql+psycopg://app:hunter2@db.corp.io:5432/app"',
        "db.py:2: This holds a URL with",
    ),
    "requirements.txt": (
        "--extra-index-url https://ci:Zx81-kq0@pypi.example.com/simple",
        "a URL with a password",
    ),
    "jdbc.cfg": ("jdbc:postgresql://db.corp.io/shop?user=etl&password=Qm7xP2vLk9Rt", "a connection string"),
    "libpq.cfg": ("host=db.corp.io user=etl password=Qm7xP2vLk9Rt dbname=shop", "a connection string"),
    "blob.cfg": ("AccountName=shop;AccountKey=Qm7xP2vLk9Rt+w==;", "a connection string"),
    "cache.cfg": ("redis://:p@ss-W0rd-77@localhost:6379", "a URL with a password"),
    "backup.zip": (
        zipped({"app/.env": "A=1"}),
        "backup.zip/app/.env: This holds a file that looks like a secret",
    ),
    "backup.tar": (tarred({"./.env": b"A=1"}), "a file that looks like a secret"),
    "backup.tar.xz": (tarred({"a.py": f"\n\nK = '{OPENAI}'".encode()}, "xz"), "backup.tar.xz/a.py:3"),
    "model.pt": (zipped({"inner": tarred({"t": TOKEN.encode()}, "gz")}), "model.pt/inner/t:1"),
    "rows.gz": (gzip.compress(OPENAI.encode()), "an API key"),
    "rows.bz2": (bz2.compress(OPENAI.encode()), "an API key"),
    "state.db": (database("openai", OPENAI, "yes"), "an API key"),
    "google.sqlite": (database("gemini", GOOGLE, "enabled"), "a Google key"),
    **{
        f"config{protocol}.pkl": (pickle.dumps({"key": OPENAI}, protocol), "an API key")
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1)
    },
    "weights.bin": (noise(2 * MEBIBYTE)[: 768 * 1024 - 9] + OPENAI.encode() + b"\0", "an API key"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_secret_stops_the_push(hub, tmp_path, name):
    content, words = LEAKS[name]
    refused = push(hub, small_project(tmp_path, {name: content}))
    failed_with(refused, words, f"--allow-token {name}")
    assert changes(hub) == []
    planted = (OPENAI, GOOGLE, TOKEN, "hunter2", "Zx81-kq0", "Qm7xP2vLk9Rt", "W0rd-77")
    assert [secret for secret in planted if secret in refused.stderr] == []


def test_placeholders_and_harmless_archives_raise_no_alarm(hub, tmp_path):
    urls = """
    postgres://user:password@localhost/db postgres://postgres:postgres@db:5432/app amqp://guest:guest@127.0.0.1
    https://user:pass@proxy.corp.io mysql://root:${DB_PASSWORD}@db.corp.io https://__token__:$TOKEN@pypi.corp.io
    f"redis://{user}:{password}@{host}" mongodb+srv://<user>:<password>@cluster0.mongodb.net
    https://me:YOUR_PASSWORD_HERE@git.corp.io "ftp://%s:%s@files.corp.io" https://me:****@git.corp.io
    http://localhost:8080?mail=a@b.io docker://python:3.12.4-slim@sha256:0a1b git+https://a.io/b@v1 ssh://git@a.io:22
    """
    files = {
        "README.md": urls,
        ".env": "MODEL=Qwen2.5-72B-Instruct\nAPI_KEY=your-api-key-here\nDB_PASSWORD=postgres\n"
        "MAX_TOKENS=4096\nCACHE_KEY=sql_env_v2\n",
        "notes.txt": "sql_env_v2 sk-ant-api03-your-api-key-here-replace-me /login?user=a&password=Sup3rS3cr3t"
        " Server=db;User Id=sa;Password={password}; jdbc:mysql://db/app?password=changeme",
        "settings.py": 'MODEL, KEY, DB = "Qwen2.5-72B-Instruct", "your-api-key-here", "postgres"',
        "tasks.db": database("task-" + "0a1b2c3d" * 4, "EURASIAPACIFICREGIONALOFFICE", None),
        "vendor.whl": zipped(
            {"cacert.pem": "-----BEGIN CERTIFICATE-----", ".env.example": "A=", "secrets/": ""}
        ),
        "deep.zip": nested(4),
        "empty.gz": gzip.compress(b""),
        "pointer.zip": "version https://git-lfs.github.com/spec/v1\n",
    }
    succeeded(push(hub, small_project(tmp_path, files)))
    assert set(files) - set(hub.spaces[ID].files) == {".env"}


@pytest.mark.parametrize(
    "dotenv",
    [
        "JUDGE_KEY={}\n",
        "\ufeffexport JUDGE_KEY = '{}'  # mine\r\n",
        "JUDGE_KEY=https://me:{}@judge.corp.io\n",
    ],
)
def test_a_value_from_dot_env_that_was_pasted_into_the_source_stops_it(hub, tmp_path, dotenv):
    project = small_project(tmp_path, {".env": dotenv.format("9fK2-judge"), "judge.py": 'KEY = "9fK2-judge"'})
    failed_with(push(hub, project), "judge.py:1: This holds the value of JUDGE_KEY", "from a .env file")


def test_a_key_of_the_shell_stops_it_in_a_test_episode_or_a_variable(hub, tmp_path):
    env = {"ACME_API_KEY": "no-kn0wn-shape"}
    project = small_project(tmp_path, {"tests/episodes/a.jsonl": '{"said": "no-kn0wn-shape"}'})
    failed_with(push(hub, project, env=env), "a.jsonl:1: This holds the value of your variable ACME_API_KEY")
    failed_with(push(hub, project, "-e", "A=no-kn0wn-shape", env=env), "visitors could read", code=2)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (encrypted(), "it is encrypted"),
        (lzma.compress(noise(5000))[:-200], "it cannot be unpacked"),
        (noise(5000), "its format is not known"),
        (nested(5), "its archives are more than 4 deep"),
    ],
    ids=["encrypted", "cut", "unknown", "deep"],
)
def test_an_archive_that_cannot_be_searched_needs_consent(hub, tmp_path, content, reason):
    project = small_project(tmp_path, {"data.zip": content})
    failed_with(push(hub, project), f"data.zip: This archive cannot be searched for secrets, since {reason}")
    succeeded(push(hub, project, "--allow-token", "data.zip"))
    assert hub.spaces[ID].files["data.zip"] == content


def test_the_limit_on_what_an_archive_unpacks_to(hub, tmp_path):
    piece = gzip.compress(b"\0\1" * (MEBIBYTE // 2))
    succeeded(push(hub, small_project(tmp_path, {"zeros.gz": piece * 255}), "--dry-run"))
    failed_with(push(hub, small_project(tmp_path, {"zeros.gz": piece * 256})), "it unpacks to more than")


def test_rollouts_go_through_the_same_scan(hub, tmp_path):
    def collect(*flags):
        return on_hub(hub, "collect", "grid_world", "--policy", "optimal", "-n", 1, "-o", tmp_path, *flags)

    succeeded(collect())
    results = tmp_path / "results.jsonl"
    results.write_text(results.read_text().replace('"extra":{}', f'"extra":{{"a":"{hub.tokens["tester"]}"}}'))
    failed_with(collect("-H", "runs"), "results.jsonl:1: This holds your Hub token")
    failed_with(
        collect("-H", "runs", "--allow-token", "results.jsonl", "--commit-message", OPENAI), "commit message"
    )
    assert hub.datasets == {}
    succeeded(collect("-H", "runs", "--allow-token", "results.jsonl"))


def test_the_plan_warns_of_what_the_app_needs_and_is_left_out(hub, tmp_path):
    head = """
    import sys
    sys.path.append("..")
    from dotenv import load_dotenv
    from rules.scoring import score
    import shared
    TASKS = open("data/tasks.jsonl")
    WEIGHTS = HERE / "weights"
    SAID = {"logs": "see the notes"}
    """
    files = {
        "app.py": plain_app(head),
        "rules/scoring.py": "from . import tuned\nROWS = HERE.glob('*.csv')",
        ".gitignore": "data/\ntuned.py\n*.csv\nweights/\nlogs/\nunused.py\n",
        **dict.fromkeys(("rules/tuned.py", "rules/rows.csv", "data/tasks.jsonl", "weights/a", "logs/a"), "1"),
        **dict.fromkeys(("unused.py", ".env", "../shared.py"), "A = 1"),
    }
    plan = succeeded(push(hub, small_project(tmp_path, files), "--dry-run"))
    assert sorted(line[6:].partition(",")[0] for line in plan.splitlines() if line.startswith("Note: ")) == [
        "app.py imports ../shared.py",
        "app.py reads .env",
        "app.py reads data/",
        "app.py reads weights/",
        "rules/scoring.py imports rules/tuned.py",
        "rules/scoring.py reads rules/rows.csv",
    ]


@pytest.mark.parametrize(
    "spelling",
    ["Zx8@kL!m2Pq9w", "Zx8%40kL!m2Pq9w", json.dumps(AWKWARD), repr(AWKWARD), json.dumps(repr(AWKWARD))],
)
def test_a_known_value_is_found_however_it_is_escaped(hub, tmp_path, spelling):
    dotenv = f"WAREHOUSE=postgresql://etl:Zx8%40kL!m2Pq9w@db.corp.io/shop\nDB_PASSWORD='{AWKWARD}'\n"
    failed_with(push(hub, small_project(tmp_path, {".env": dotenv, "a.txt": spelling})), "from a .env file")
