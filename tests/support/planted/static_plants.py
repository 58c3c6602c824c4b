"""Faults that show in a project's files."""

from support.planted.plant import Plant
from support.planted.twins import APP, GAME, MANIFEST, Edit, in_game

DEPLOYMENT = "multi_mode_deployment_readiness"
PYPROJECT = "pyproject.toml"
README = "README.md"
LEVEL = "level.yaml"
TASKS = "openapp.yaml"
# In pieces, so that no scanner takes this file for a leak.
MADE_UP_TOKEN = "hf_" + "q7Lm2Zr9" * 4 + "Tb"

STATIC_PLANTS = [
    Plant("manifest is not YAML", "static.manifest", [Edit(MANIFEST, "type: space", "type: space: x")],
          says="", at=(MANIFEST, "type:")),
    Plant("reward range is backwards", "static.manifest", [Edit(MANIFEST, "[0.0, 1.0]", "[1.0, 0.0]")],
          says="reward.range", at=(MANIFEST, "range:")),
    Plant("manifest asks for no memory", "static.manifest",
          [Edit(MANIFEST, "memory_mb: 1024", "memory_mb: 0")],
          says="memory_mb", at=(MANIFEST, "memory_mb")),
    Plant("pyproject is not TOML", "static.pyproject", [Edit(PYPROJECT, '"0.1.0"', '"0.1.0')],
          says="", at=(PYPROJECT, "version"), also=[DEPLOYMENT], breaks_image=True),
    Plant("openenv is not a dependency", "static.pyproject", [Edit(PYPROJECT, '"openenv>=0.10.0"', "")],
          says="imports openenv", at=(PYPROJECT, "dependencies"), breaks_image=True),
    Plant("lock file is missing", "static.dependency_pinning", [Edit("uv.lock")],
          says="no uv.lock", at=(PYPROJECT, None), breaks_image=True),
    Plant("lock file lacks a dependency", "static.dependency_pinning",
          [Edit(PYPROJECT, '>=0.10.0"', '>=0.10.0", "numpy"')],
          says="numpy", at=(PYPROJECT, "dependencies"), status="warning"),
    Plant("syntax error in the server", "static.python_syntax",
          [Edit(GAME, "def state(self):", "def state(self)")],
          says="SyntaxError", at=(GAME, "def state"), also=[DEPLOYMENT]),
    Plant("syntax error in the client", "static.python_syntax", [Edit("client.py", "action):", "action)")],
          says="SyntaxError", at=("client.py", "def _step_payload"), also=[DEPLOYMENT]),
    Plant("script names no function", "static.entry_points", [Edit(PYPROJECT, "app:main", "app:serve")],
          says="does not define serve", at=(PYPROJECT, "app:serve"), also=[DEPLOYMENT]),
    Plant("CMD names no module", "static.entry_points", [Edit("Dockerfile", "server.app:", "server.web:")],
          says="no such module", at=("Dockerfile", "CMD"), breaks_image=True),
    Plant("COPY of a missing file", "static.dockerfile",
          [Edit("Dockerfile", "COPY . .", "COPY . .\nCOPY vault-words.txt .")],
          says="vault-words.txt", at=("Dockerfile", "vault-words.txt"), also=[DEPLOYMENT], breaks_image=True),
    Plant("image listens on loopback", "static.dockerfile", [Edit("Dockerfile", "0.0.0.0", "127.0.0.1")],
          says="loopback", at=("Dockerfile", "CMD"), also=[DEPLOYMENT], breaks_image=True),
    Plant("app_port is not the server's", "static.ports", [Edit(README, "8000", "7860")],
          says="7860", at=(README, "app_port"), also=[DEPLOYMENT]),
    Plant("EXPOSE is not the server's port", "static.ports", [Edit("Dockerfile", "EXPOSE 8000", "EXPOSE 80")],
          says="exposes 80", at=("Dockerfile", "EXPOSE"), status="warning"),
    Plant("colour that the Hub rejects", "static.readme", [Edit(README, "blue", "teal")],
          says="teal", at=(README, "colorFrom")),
    Plant("README has no front matter", "static.readme", [Edit(README, new="# Vault\n")],
          says="no front matter", at=(README, "# Vault"), status="warning"),
    Plant("token in the source", "static.secrets", [in_game(f'TOKEN = "{MADE_UP_TOKEN}"')],
          says="token", at=(GAME, "TOKEN")),
    Plant(".env is not ignored", "static.secrets", [Edit(".env", new="PASSWORD=made-up\n")],
          says=".gitignore", at=(".env", None), status="warning"),
    Plant("unknown symbol in the level", "static.level", [Edit(LEVEL, ".###.#.#.", ".###?#.#.")],
          says="?", at=(LEVEL, ".###?"), kind="grid", also=[DEPLOYMENT]),
    Plant("goal is walled in", "static.level", [Edit(LEVEL, ".....~.#.", ".....~.##")],
          says="cannot be reached", at=(LEVEL, "map: |"), kind="grid"),
    Plant("goal is past the step limit", "static.level", [Edit(LEVEL, "max_steps: 200", "max_steps: 5")],
          says="limit of 5", at=(LEVEL, "max_steps"), kind="grid"),
    Plant("task has unknown placeholder", "static.tasks", [Edit(TASKS, 'to: "{friend}"', 'to: "{freind}"')],
          says="freind", at=(TASKS, "{freind}"), kind="openapp", also=[DEPLOYMENT]),
    Plant("goal leaves out a pick", "static.tasks", [Edit(TASKS, "send {friend} the", "send the")],
          says="which friend", at=(TASKS, "plan_outing:"), status="warning", kind="openapp"),
    Plant("goal is cut short by #", "static.tasks", [Edit(TASKS, 'on {day}".', 'on {day} #1".')],
          says="quote open", at=(TASKS, "plan_outing:"), status="warning", kind="openapp"),
    Plant("task is done from the start", "static.tasks", [Edit(TASKS, "{done: false}", "{done: true}")],
          says="already", at=(TASKS, "reopen_todo:"), kind="openapp"),
    Plant("app.py starts nothing as a module", DEPLOYMENT, [Edit(APP, "\n    main()", "\n    pass")],
          says="python_module", at=(MANIFEST, None), status="warning"),
]  # fmt: skip
