"""Faults that show when a server is started and takes a few steps."""

from support.planted.plant import KEPT, Plant
from support.planted.twins import APP, GAME, KEPT_FILE, Edit, before, declaring_tools, in_game, in_step

CLIENT = "client.py"
THE_APP = (APP, "app = create_app")
THE_VALIDATOR = ("models.py", "@field_validator")


def in_app(*lines):
    return before(APP, "def main():", *lines)


def without_route(path):
    return in_app(f"app.router.routes[:] = [each for each in app.routes if each.path != {path!r}]")


def answering(method, path, answer):
    return [without_route(path), in_app(f"app.{method}({path!r})(lambda: {answer})")]


def checking_kind(otherwise):
    return [
        Edit("models.py", "import Field", "import Field, field_validator"),
        Edit(
            "models.py",
            '    word: str = ""\n',
            '    word: str = ""\n\n'
            '    @field_validator("kind", mode="before")\n'
            "    def known(cls, kind):\n"
            '        if kind in ("dig", "wait", "guess"):\n'
            "            return kind\n"
            f"        {otherwise}\n",
        ),
    ]


TWO_SCHEMAS = (
    '{"action": VaultAction.model_json_schema(), "observation": VaultObservation.model_json_schema()}'
)

RUNTIME_PLANTS = [
    Plant("raises on import", "runtime.startup", [in_game('PRIZE = {}["gold"]')],
          says="KeyError", at=(GAME, "PRIZE")),
    Plant("/openapi.json has no version", "openapi_version_available",
          [in_app('del app.openapi()["info"]["version"]')], says="info.version", at=THE_APP),
    Plant("/health says ok", "health_endpoint", answering("get", "/health", '{"status": "ok"}'),
          says="healthy", at=THE_APP),
    Plant("/metadata has no description", "metadata_endpoint",
          answering("get", "/metadata", '{"name": "vault"}'),
          says="description", at=THE_APP),
    Plant("/schema has no state", "schema_endpoint", answering("get", "/schema", TWO_SCHEMAS),
          says="state", at=THE_APP),
    Plant("/mcp is not JSON-RPC", "mcp_endpoint", answering("post", "/mcp", '{"tools": []}'),
          says="jsonrpc", at=THE_APP),
    Plant("/reset without /state", "mode_endpoint_consistency", [without_route("/state")],
          says="no /state", at=THE_APP, also=["runtime.http_routes"]),
    Plant("/reset gives no observation", "runtime.http_routes", answering("post", "/reset", '{"ok": True}'),
          says="an observation", at=THE_APP),
    Plant("plain HTTP server", "runtime.websocket", [],
          says="plain HTTP", at=(APP, "app = FastAPI"), status="warning", kind="plain"),
    Plant("/ws is missing", "runtime.websocket", [without_route("/ws")],
          says="does not accept a WebSocket", at=THE_APP),
    Plant("every step raises", "runtime.step", [in_step("self.turns += 1")],
          says="AttributeError", at=(GAME, "self.turns"), steps=1, also=[KEPT]),
    Plant("text in an integer field", "runtime.observation_schema",
          [Edit(GAME, "return VaultObservation(", "return VaultObservation.model_construct("),
           Edit(GAME, "digs=len(self._holes)", 'digs=len(self._holes) if len(self._holes) < 2 else "many"')],
          says="digs", at=(GAME, "digs="), steps=2, flags=["--level", "semantic"]),
    Plant("forbidden action is accepted", "runtime.bad_action", checking_kind('return "wait"'),
          says="accepted", at=THE_VALIDATOR, steps=1),
    Plant("forbidden action ends the session", "runtime.bad_action",
          checking_kind('raise ValueError("Unknown")'),
          says="not refused", at=THE_VALIDATOR, steps=1),
    Plant("step count stays at 0", "runtime.state_contract",
          [Edit(GAME, "step_count += 1", "step_count += 0")],
          says="stays at 0", at=(GAME, "def step"), steps=1, also=[KEPT]),
    Plant("step count outlives a reset", "runtime.state_contract",
          [before(GAME, "        self.reset(0)", "self._state = VaultState()"),
           Edit(GAME, "episode_id=episode_id)", "episode_id=episode_id, step_count=self._state.step_count)")],
          says="after a reset", at=(GAME, "def reset"), steps=1),
    Plant("declared tool is not there", "runtime.tool_declaration_accuracy",
          [Edit("openenv.yaml", declaring_tools("dig, guess").new, declaring_tools("dig, guess, pry").new)],
          says="pry", at=("openenv.yaml", "declared_tools"), kind="tools"),
    Plant("tool is named reset", "runtime.tool_names",
          [before(GAME, "        super().__init__(tools)", 'tools.tool(self.dig, name="reset")')],
          says="reset", at=(GAME, 'name="reset"'), kind="tools",
          also=["metadata_endpoint", "runtime.step"]),
    Plant("tool always raises", "runtime.tool_calls",
          [Edit(GAME, "return self._answer[::-1]", 'raise OSError("No spade")')],
          says="No spade", at=(GAME, "No spade"), kind="tools", steps=1, also=[KEPT]),
    Plant("client drops an observation's field", "runtime.typed_client",
          [before(CLIENT, "        outcome = {", 'del seen["hint"]')],
          says="drops hint", at=(CLIENT, "def _parse_result"), steps=0),
    Plant("client drops an action's field", "runtime.typed_client",
          [Edit(CLIENT, "model_dump()", 'model_dump(exclude={"word"})')],
          says="drops word", at=(CLIENT, "def _step_payload"), steps=1),
    Plant("client reads a key that is not sent", "runtime.typed_client",
          [Edit(CLIENT, 'payload["observation"]', 'payload["obs"]')],
          says="KeyError", at=(CLIENT, '"obs"'), steps=0),
    Plant("rules changed under a test episode", KEPT, [Edit(GAME, "0.25", "0.5")],
          says="reward", at=(KEPT_FILE, None)),
]  # fmt: skip
