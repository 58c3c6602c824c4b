"""Servers written by hand with FastAPI. Each counts, and keeps its episode in the process."""

import uuid
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Header, HTTPException, Request, WebSocket
from pydantic import BaseModel, ConfigDict, Field


class Add(BaseModel):
    amount: int = Field(ge=1, le=9, description="How much to add")


class Counter:
    def __init__(self, **options):
        self.app = FastAPI(**options)
        self.count = 0

    def restart(self, count=0):
        self.count = count
        return {"count": self.count}

    def add(self, amount):
        self.count += amount
        return {"count": self.count}


def shaped(reset, step, has_state=True, **options):
    """reset(observation) and step(observation, done) give the replies."""
    counter = Counter(**options)

    @counter.app.post("/reset")
    def restart(_: dict):
        return reset(counter.restart())

    @counter.app.post("/step")
    def add(action: Add):
        if action.amount == 7:
            raise RuntimeError("seven")
        return step(counter.add(action.amount), counter.count >= 5)

    if has_state:
        counter.app.get("/state")(lambda: {"so_far": counter.count})
    return counter.app


def bare(observation):
    return observation


def usual(observation, done):
    return {"observation": observation, "reward": 0.5, "done": done, "info": {"note": "fine"}}


def rewarding(reward):
    return lambda observation, done: {"observation": observation, "reward": reward, "done": done}


def with_parameters():
    counter = Counter(title="Levels")

    class Options(BaseModel):
        model_config = ConfigDict(extra="forbid")
        start: int = 0

    @counter.app.post("/api/reset")
    def restart(options: Options, level: Literal["easy", "hard"] = "easy", name: str = ""):
        return {**counter.restart(options.start), "level": level, "name": name}

    @counter.app.post("/api/step")
    def add(action: Add, factor: int, request: Request):
        return usual({**counter.add(action.amount * factor), "query": dict(request.query_params)}, False)

    return counter.app


def untyped():
    counter = Counter()
    counter.app.get("/reset")(lambda: counter.restart())

    @counter.app.post("/step")
    async def add(request: Request):
        return usual(counter.add((await request.json())["action"]), False)

    return counter.app


def wrapped():
    counter = Counter()
    counter.app.post("/reset")(lambda: counter.restart())

    @counter.app.post("/step")
    def add(action: Annotated[Add, Body(embed=True)]):
        return usual(counter.add(action.amount), False)

    return counter.app


def with_sessions():
    app, counts = FastAPI(), {}

    @app.post("/reset")
    def restart():
        session = str(uuid.uuid4())
        counts[session] = 0
        return {"session_id": session, "observation": {"count": 0}}

    @app.post("/step/{session_id}")
    def add(session_id: str, action: Annotated[Add, Body()]):
        counts[session_id] += action.amount
        return usual({"count": counts[session_id]}, False)

    @app.get("/state")
    def state(x_session_id: Annotated[str, Header()]):
        if x_session_id not in counts:
            raise HTTPException(404)
        return {"so_far": counts[x_session_id]}

    return app


def imitating(answer):
    """Has a /schema like the framework's, and a /ws that says `answer` or nothing."""
    app = shaped(bare, usual)
    app.get("/schema")(lambda: {"action": Add.model_json_schema(), "observation": {}, "state": {}})

    @app.websocket("/ws")
    async def talk(socket: WebSocket):
        await socket.accept()
        async for _ in socket.iter_text():
            if answer:
                await socket.send_json(answer)

    return app


# These play alike, and differ in the shape of their replies.
COUNTERS = {
    "plain_bare": shaped(bare, usual),
    "plain_extras": shaped(lambda seen: {"observation": seen, "info": {}}, rewarding(0.5), has_state=False),
    "plain_envelope": shaped(lambda seen: {"observation": seen, "reward": 0, "done": False}, usual),
    "plain_state": shaped(
        lambda seen: {"state": seen}, lambda seen, done: {"state": seen, "reward": 0.5, "done": done}
    ),
    "plain_result": shaped(
        bare, lambda seen, done: {"result": seen, "reward": 0.5, "done": done, "feedback": "good"}
    ),
    "plain_flat": shaped(bare, lambda seen, done: {**seen, "reward": 0.5, "done": done}),
    "plain_tuple": shaped(lambda seen: [seen, {}], lambda seen, done: [seen, 0.5, done, False, {}]),
    "plain_score": shaped(bare, rewarding({"score": 0.5, "feedback": "close"})),
    "plain_total": shaped(bare, rewarding({"parts": {"speed": 0.2, "care": 0.3}, "total": 0.5})),
    "plain_undocumented": shaped(bare, usual, openapi_url=None),
    "plain_private_socket": imitating({"event": "hello"}),
    "plain_silent_socket": imitating(None),
    "plain_sessions": with_sessions(),
}
APPS = {
    **COUNTERS,
    "plain_parameters": with_parameters(),
    "plain_untyped": untyped(),
    "plain_wrapped": wrapped(),
}
