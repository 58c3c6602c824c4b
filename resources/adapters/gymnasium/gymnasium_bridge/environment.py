"""One Gymnasium environment for each session."""

import base64
import functools
import html
import importlib
import io
import os
import uuid
from collections.abc import Callable
from typing import Annotated, Any

import gymnasium
from fastapi import FastAPI
from openenv.core.env_server.http_server import create_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State
from PIL import Image
from pydantic import AfterValidator, ConfigDict, Field, WithJsonSchema, create_model
from pydantic_core import PydanticCustomError

from .names import action_names, description_of
from .spaces import from_json, schema_of, to_json

Maker = Callable[..., gymnasium.Env[Any, Any]]

# These packages register their environments when they are imported.
PACKAGES = {"MiniGrid-": "minigrid", "BabyAI-": "minigrid", "ALE/": "ale_py"}


class GymnasiumObservation(Observation):
    observation: Any
    terminated: bool = Field(default=False, description="The rules have ended the episode")
    truncated: bool = Field(
        default=False, description="A limit, such as that on steps, has ended the episode"
    )


class GymnasiumEnvironment(Environment[Any, GymnasiumObservation, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, make: Maker, name: str, description: str) -> None:
        super().__init__()
        self._make = make
        self._metadata = EnvironmentMetadata(
            name=name, description=description, version=gymnasium.__version__
        )
        self._latest: GymnasiumObservation | None = None
        self._state = State()

    @functools.cached_property
    def _inner(self) -> gymnasium.Env[Any, Any]:
        """Made late, since the server also makes an environment only to read its metadata."""
        return self._make()

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        options: dict[str, Any] | None = None,
        **_: Any,
    ) -> GymnasiumObservation:
        observation, info = self._inner.reset(seed=seed, options=options)
        self._state = State(episode_id=episode_id or str(uuid.uuid4()))
        self._latest = GymnasiumObservation(
            observation=to_json(observation), metadata={"info": to_json(info)}
        )
        return self._latest

    def step(self, action: Any, timeout_s: float | None = None, **_: Any) -> GymnasiumObservation:
        latest = self._latest or self.reset()
        if latest.done:
            return latest.model_copy(update={"reward": 0.0})
        inner = self._inner
        observation, reward, terminated, truncated, info = inner.step(
            from_json(inner.action_space, action.action)
        )
        self._state.step_count += 1
        self._latest = GymnasiumObservation(
            observation=to_json(observation),
            reward=float(reward),
            terminated=bool(terminated),
            truncated=bool(truncated),
            done=bool(terminated or truncated),
            metadata={"info": to_json(info), **({"truncated": True} if truncated and not terminated else {})},
        )
        return self._latest

    def render_web(self, observation: dict[str, Any]) -> str | None:
        """Only a viewer calls this, so training makes no frames."""
        frame: Any = self._inner.render() if self._inner.render_mode else None
        if frame is None or isinstance(frame, str):
            return frame and f"<pre>{html.escape(frame)}</pre>"
        file = io.BytesIO()
        Image.fromarray(frame).save(file, "png", compress_level=3)
        return f'<img src="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}">'

    @property
    def state(self) -> State:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return self._metadata

    def close(self) -> None:
        if "_inner" in vars(self):
            self._inner.close()


def create_gymnasium_app(source: str, keywords: dict[str, Any], name: str) -> FastAPI:
    """`source` is an id, or `module:Class`. The `keywords` go to its constructor."""
    # Frames are drawn into arrays, with no window and no sound.
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    try:
        make = functools.partial(_maker_of(source), **keywords)
        sample = make()
    except gymnasium.error.Error as error:
        raise SystemExit(f"Gymnasium cannot make {source}. {error}") from error
    modes = [mode for mode in ("rgb_array", "ansi") if mode in sample.metadata.get("render_modes", ())]
    if modes and "render_mode" not in keywords:
        make = functools.partial(make, render_mode=modes[0])
    action_model = _action_model(sample)
    sample.close()
    return create_app(
        functools.partial(GymnasiumEnvironment, make, name, description_of(sample)),
        action_model,
        GymnasiumObservation,
        env_name=name,
        max_concurrent_envs=int(os.environ.get("MAX_CONCURRENT_ENVS", "256")),
    )


def _maker_of(source: str) -> Maker:
    module, _, attribute = source.rpartition(":")
    if module and attribute.isidentifier():
        maker: Maker = getattr(importlib.import_module(module), attribute)
        return maker
    for prefix, package in PACKAGES.items():
        if source.startswith(prefix):
            importlib.import_module(package)
    return functools.partial(gymnasium.make, source)


def _action_model(sample: gymnasium.Env[Any, Any]) -> type[Action]:
    space = sample.action_space

    def check(value: Any) -> Any:
        try:
            fits = space.contains(from_json(space, value))
        except (TypeError, ValueError, LookupError, OverflowError):
            fits = False
        if not fits:
            raise PydanticCustomError("action_space", "The action must be in {space}", {"space": str(space)})
        return value

    names = ", ".join(f"{number}={name}" for number, name in action_names(sample).items())
    rate = sample.metadata.get("render_fps")

    class Timed(Action):
        model_config = ConfigDict(json_schema_extra={"x-steps-per-second": rate} if rate else {})

    field = Annotated[Any, AfterValidator(check), WithJsonSchema(schema_of(space))]
    return create_model(
        "GymnasiumAction", __base__=Timed, action=(field, Field(description=names or str(space)))
    )
