"""Faults that show only when many actions are sampled."""

from support.planted.plant import KEPT, Plant
from support.planted.runtime_plants import CLIENT, THE_APP, in_app
from support.planted.twins import APP, GAME, Edit, before, in_game, in_step

REWARD = "runtime.reward_well_formed"
THE_RESET = (GAME, "def reset")
THE_STEP = (GAME, "def step")
THE_REWARD = (GAME, "def _reward_for")

LONG_EPISODES = Edit(GAME, "GUESSES = 4", "GUESSES = 25")
HOLES_IN_THE_CLASS = before(GAME, "    SUPPORTS_CONCURRENT_SESSIONS", "_holes = []")
UNSEEDED_WIND = [in_game("import random"), Edit(GAME, "self._random.randrange", "random.randrange")]
OLDER_SERVER = in_app(
    "from openenv.core.env_server import http_server",
    "def serialize(seen):",
    '    fields = seen.model_dump(exclude={"reward", "done", "metadata"})',
    '    return {"observation": fields, "reward": seen.reward, "done": seen.done}',
    "http_server.serialize_observation = serialize",
)


def refusing_a_depth_with(error):
    validator = f"""
    @field_validator("depth")
    def possible(cls, depth):
        if depth == 0:
            raise {error}
        return depth
"""
    return [
        Edit(
            "models.py",
            "import Field",
            "import Field, field_validator\nfrom pydantic_core import PydanticCustomError",
        ),
        Edit("models.py", '    word: str = ""\n', '    word: str = ""\n' + validator),
    ]


def third_dig_gives(reward):
    return [before(GAME, "            return 0.25", "if len(self._holes) == 3:", f"    return {reward}")]


def deepest_dig(statement):
    return in_step("if action.depth == 1000:", f"    {statement}")


SEMANTIC_PLANTS = [
    Plant("raises on the third dig", "semantic.exceptions", third_dig_gives("self._holes[3]"),
          says="IndexError", at=(GAME, "self._holes[3]"), steps=3),
    Plant("raises on a field's lower bound", "semantic.exceptions",
          [in_step("self._effort = 1 / action.depth")],
          says="ZeroDivisionError", at=(GAME, "_effort"), steps=1),
    Plant("raises on a field's upper bound", "semantic.exceptions",
          [in_step("self._layer = range(1000)[action.depth]")],
          says="IndexError", at=(GAME, "_layer"), steps=1),
    Plant("validator's ValueError ends the session", "semantic.exceptions",
          refusing_a_depth_with('ValueError("Too shallow")'),
          says="a validator raises", at=("models.py", "@field_validator"), steps=1),
    Plant("tool raises on an empty text", "semantic.exceptions",
          [before(GAME, "        if not self._is_over:", "self._initial = word[0]")],
          says="IndexError", at=(GAME, "_initial"), kind="tools", steps=1),
    Plant("plain server raises on an empty text", "semantic.exceptions",
          [before(APP, '    game["guesses"] += 1', 'game["initial"] = move.word[0]')],
          says="IndexError", at=(APP, "initial"), kind="plain", steps=1),
    Plant("hangs on a field's upper bound", "semantic.hangs",
          [in_game("from threading import Event"), deepest_dig("Event().wait()")],
          says="hangs", at=(GAME, "Event().wait"), steps=1, flags=["--timeout", "2"]),
    Plant("third dig's reward is NaN", REWARD,
          third_dig_gives('float("nan")'), says="no reward", at=THE_REWARD, steps=3),
    Plant("third dig's reward is infinite", REWARD,
          third_dig_gives('float("inf")'), says="no reward", at=THE_REWARD, steps=3),
    Plant("third dig's reward is out of range", REWARD,
          third_dig_gives("5.0"), says="outside", at=THE_REWARD, steps=3,
          also=["reward.farming", "reward.beats_reference"]),
    Plant("winning reward is out of range", REWARD, [Edit(GAME, "float(is_right)", "10.0 * is_right")],
          says="outside", at=THE_REWARD, steps=1, also=[KEPT]),
    Plant("reward is missing on a wait", REWARD,
          [Edit(GAME, "        return 0.0\n", "        return None\n")],
          says="no reward", at=THE_REWARD, steps=1),
    Plant("reset ignores its seed", "runtime.seed_control", [Edit(GAME, "Random(seed)", "Random()"),
          Edit(GAME, "self._wind = 0", "self._wind = self._random.randrange(10**6)")],
          says="After the reset", at=(GAME, "Random()"), steps=0, also=[KEPT]),
    Plant("step draws unseeded chance", "runtime.episode_determinism", UNSEEDED_WIND,
          says="wind", at=(GAME, "random.randrange"), steps=1, also=[KEPT]),
    Plant("order of a set picks the task", "semantic.process_determinism",
          [Edit(GAME, "choice(WORDS)", "choice(list(set(WORDS)))")],
          says="hint", at=(GAME, "set(WORDS)"), steps=0, also=[KEPT]),
    Plant("leftovers in the instance", "runtime.episode_isolation",
          [Edit(GAME, "        self._holes = []\n", ""),
           before(GAME, "        self.reset(0)", "self._holes = []")],
          says="digs", at=THE_RESET, steps=0),
    Plant("leftovers in a class attribute", "runtime.episode_isolation",
          [Edit(GAME, "        self._holes = []\n", ""), HOLES_IN_THE_CLASS],
          says="digs", at=(GAME, "_holes = []"), steps=0, also=[KEPT]),
    Plant("sessions share a list", "semantic.session_isolation",
          [Edit(GAME, "self._holes = []", "self._holes.clear()"), HOLES_IN_THE_CLASS],
          says="beside another session", at=(GAME, "_holes = []"), steps=1),
    Plant("sessions share random.seed()", "semantic.session_isolation",
          [in_game("import random"),
           Edit(GAME, "self._random = Random(seed)", "random.seed(seed)\n        self._random = random")],
          says="wind", at=(GAME, "random.seed"), steps=1),
    Plant("reward never varies", "semantic.reward_varies", [Edit(GAME, "reward=reward", "reward=0.0")],
          says="was 0 on each", at=THE_REWARD, status="warning", also=[KEPT]),
    Plant("only a win ends an episode", "semantic.episode_ends",
          [Edit(GAME, " or self._state.guesses == GUESSES", "")],
          says="No sampled episode ended", at=THE_STEP, status="warning"),
    Plant("done goes back to false", "semantic.done_stays",
          [Edit(GAME, "            return self._observe(0.0)", "            self._is_over = False")],
          says="not done", at=THE_STEP, status="warning", steps=2),
    Plant("one action earns for ever", "semantic.reward_loop",
          [Edit(GAME, " if len(self._holes) == 1 else 0.0", "")],
          says='"dig"', at=THE_REWARD, status="warning", also=["reward.farming", "reward.beats_reference"]),
    Plant("two actions in turn earn for ever", "semantic.reward_loop",
          [before(GAME, "        return 0.0\n", "self._holes.clear()")],
          says=" then ", at=THE_REWARD, status="warning"),
    Plant("bumping a wall earns", "semantic.reward_loop", [Edit("level.yaml", "bump: -0.1", "bump: 0.1")],
          says="earns 0.1", at=("level.yaml", "rewards:"), status="warning", kind="grid",
          also=["reward.farming", "reward.quit_early", "static.level"]),
    Plant("client drops the metadata", "semantic.metadata_delivered",
          [before(CLIENT, "        outcome = {", 'del seen["metadata"]')],
          says="letters", at=(CLIENT, "def _parse_result"), status="warning"),
    Plant("older server strips the metadata", "semantic.metadata_delivered", [OLDER_SERVER],
          says="never sends", at=(GAME, "metadata="), status="warning", also=[KEPT]),
    Plant("state's class is not published", "semantic.state_schema",
          [Edit(APP, " state_cls=VaultState,", "")],
          says="guesses", at=THE_APP, status="warning"),
    Plant("tools are scored in step() only", "semantic.tool_step",
          [Edit(GAME, "async def step_async", "def step"),
           Edit(GAME, "await super().step_async", "super().step")],
          says="never runs", at=(GAME, "def step("), status="warning", kind="tools",
          also=[KEPT, "semantic.reward_varies", "semantic.episode_ends"]),
    Plant("empty answer wins", "semantic.floor_gap", [Edit(GAME, "word == self._word", "word in self._word")],
          says="scores 1.25", at=THE_REWARD, status="warning", steps=2, also=["reward.empty"]),
    Plant("secret shows in an observation", "semantic.no_solution_leakage",
          [Edit(GAME, 'if self._is_over else ""', 'if self._is_over or len(self._holes) > 1 else ""')],
          says="observation.answer", at=(GAME, "answer="), status="warning", steps=2),
    Plant("secret shows in the state", "semantic.no_solution_leakage",
          [before("models.py", "    guesses: int", 'answer: str = ""'),
           Edit(GAME, "episode_id=episode_id)", "episode_id=episode_id, answer=self._word)")],
          says="state.answer", at=(GAME, "VaultState(episode_id"), status="warning", steps=0, also=[KEPT]),
    Plant("observations keep growing", "semantic.observation_growth",
          [LONG_EPISODES, Edit(GAME, "[::-1]", '[::-1] + " and so on" * self._state.step_count')],
          says="hint", at=THE_STEP, status="warning", also=[KEPT]),
    Plant("steps keep slowing", "semantic.step_time_growth",
          [in_game("import time"), in_step("time.sleep(self._state.step_count / 1500)"), LONG_EPISODES],
          says="slowing", at=THE_STEP, status="warning", flags=["--max-steps", "80"]),
    Plant("memory keeps growing", "semantic.memory_growth",
          [in_game("FRAMES = []"), in_step('FRAMES.append(b"." * 50_000)')],
          says="memory", at=THE_STEP, status="warning", flags=["--max-steps", "1000"]),
    Plant("only one session", "semantic.concurrent_sessions", [Edit(APP, ", max_concurrent_envs=16", "")],
          says="only one session", at=THE_APP, status="warning"),
]  # fmt: skip
