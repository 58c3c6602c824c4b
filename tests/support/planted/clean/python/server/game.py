from random import Random

from openenv.core.env_server.interfaces import Environment

from ..models import VaultObservation, VaultState

WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron")
GUESSES = 4


class Vault(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        super().__init__()
        self.reset(0)

    def reset(self, seed=None, episode_id=None, **_):
        self._random = Random(seed)
        self._word = self._random.choice(WORDS)
        self._wind = 0
        self._holes = []
        self._is_over = False
        self._state = VaultState(episode_id=episode_id)
        return self._observe(0.0)

    def step(self, action, **_):
        if self._is_over:
            return self._observe(0.0)
        self._state.step_count += 1
        self._wind = self._random.randrange(1000)
        return self._observe(self._reward_for(action))

    @property
    def state(self):
        return self._state

    def _reward_for(self, action):
        if action.kind == "dig":
            self._holes.append(action.depth)
            return 0.25 if len(self._holes) == 1 else 0.0
        if action.kind == "guess":
            self._state.guesses += 1
            is_right = action.word == self._word
            self._is_over = is_right or self._state.guesses == GUESSES
            return float(is_right)
        return 0.0

    def _observe(self, reward):
        return VaultObservation(
            hint=self._word[::-1],
            wind=self._wind,
            digs=len(self._holes),
            answer=self._word if self._is_over else "",
            metadata={"letters": len(self._word)},
            reward=reward,
            done=self._is_over,
        )
