"""Trains a model on the environment with TRL's GRPOTrainer. EnvStudio wrote it, and it is yours to edit.

    pip install -r requirements.txt
    python train.py --model Qwen/Qwen3-0.6B

It takes every flag of GRPOConfig, such as --max_steps, --num_generations and --use_vllm.
"""

import contextlib
import functools
import json
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, TrlParser

from environment import FUNCTIONS, MAX_STEPS, SYSTEM_PROMPT, Environment, episode_return
from episode import FullError, ServerError

HERE = Path(__file__).parent
# The server to use. If this is empty, the command SERVE starts one for the run.
URL: str = ""
SERVE: list[str] = []


@dataclass
class Options:
    model: str = field(
        default="Qwen/Qwen3-0.6B", metadata={"help": "Its chat template must have tool calls."}
    )
    url: str = field(default=URL, metadata={"help": "A running server, such as the one in the studio."})


def read_tasks() -> Dataset:
    """TRL adds the first observation to the last message, and gives the row to Environment.reset()."""
    prompt = [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": ""}]
    with open(HERE / "tasks.jsonl", encoding="utf-8-sig") as lines:
        tasks = [json.loads(line) for line in lines if line.strip()]
    # As text, since a dataset would give every row the keys of all the others.
    return Dataset.from_list([{"prompt": prompt, "arguments": json.dumps(task["reset"])} for task in tasks])


def show_exact_schemas(tokenizer: Any) -> None:
    """TRL describes a tool by its type hints, which lose bounds, patterns and nested fields."""
    schemas = {
        each["name"]: {
            "type": "function",
            "function": {key: each[key] for key in ("name", "description", "parameters")},
        }
        for each in FUNCTIONS
    }
    apply = tokenizer.apply_chat_template

    def apply_with_schemas(*arguments: Any, tools: Any = None, **keywords: Any) -> Any:
        offered = {getattr(tool, "__name__", ""): tool for tool in tools or ()}
        exact = [schema for name, schema in schemas.items() if name in offered]
        others = [tool for tool in tools or () if getattr(tool, "__name__", "") not in schemas]
        return apply(*arguments, tools=exact + others or None, **keywords)

    tokenizer.apply_chat_template = apply_with_schemas


@contextlib.contextmanager
def serving(sessions: int) -> Iterator[str]:
    command = [*SERVE, "--port", "0", "--max-sessions", str(sessions), "--log-format", "text"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as server:
        assert server.stderr
        try:
            for line in server.stderr:
                sys.stderr.write(line)
                if found := re.fullmatch(r"Serving .* at (http\S+)\n", line):
                    threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
                    yield found[1]
                    return
            sys.exit("The environment's server did not start.")
        finally:
            server.send_signal(signal.SIGINT)
            server.wait()


def require_sessions(url: str, count: int, arguments: str) -> None:
    """Before the model is loaded, which takes far longer."""
    environments = [Environment(url) for _ in range(count)]
    try:
        for each in environments:
            each.reset(arguments)
    except FullError as error:
        sys.exit(
            f"A batch needs {count} sessions at once. {error} Raise the app's max_concurrent_envs, or lower "
            "--per_device_train_batch_size and --gradient_accumulation_steps."
        )
    except ServerError as error:
        sys.exit(str(error))
    finally:
        for each in environments:
            each._close()


def main() -> None:
    parser = TrlParser((Options, GRPOConfig))
    parser.set_defaults(
        output_dir=str(HERE / "output"), max_completion_length=4096, max_tool_calling_iterations=MAX_STEPS
    )
    options, config = parser.parse_args_and_config()
    tasks = read_tasks()
    # Each rollout of a process's batch has a session until the whole batch has been scored.
    sessions = config.generation_batch_size // config.world_size
    with contextlib.nullcontext(options.url) if options.url else serving(sessions) as url:
        require_sessions(url, sessions, tasks[0]["arguments"])
        tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
        show_exact_schemas(tokenizer)
        trainer = GRPOTrainer(
            model=options.model,
            args=config,
            train_dataset=tasks,
            processing_class=tokenizer,
            reward_funcs=episode_return,
            environment_factory=functools.partial(Environment, url),
        )
        trainer.train(resume_from_checkpoint=config.resume_from_checkpoint)
        trainer.save_model()


if __name__ == "__main__":
    main()
