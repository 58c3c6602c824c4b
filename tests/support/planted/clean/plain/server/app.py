from random import Random
from typing import Literal

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron")
GUESSES = 4

app = FastAPI()
game = {}


class Start(BaseModel):
    seed: int = 0


class Move(BaseModel):
    kind: Literal["dig", "wait", "guess"]
    word: str = ""


def observe(reward):
    seen = {"hint": game["word"][::-1], "answer": game["word"] if game["is_over"] else ""}
    return {"observation": seen, "reward": reward, "done": game["is_over"]}


@app.post("/reset")
async def reset(start: Start):
    game.update(word=Random(start.seed).choice(WORDS), steps=0, guesses=0, is_over=False)
    return observe(0.0)


@app.post("/step")
async def step(move: Move):
    game["steps"] += 1
    if game["is_over"] or move.kind != "guess":
        return observe(0.0)
    game["guesses"] += 1
    game["is_over"] = move.word == game["word"] or game["guesses"] == GUESSES
    return observe(float(move.word == game["word"]))


@app.get("/state")
async def state():
    return {"step_count": game.get("steps", 0)}


def main():
    uvicorn.run(app, port=8000)
