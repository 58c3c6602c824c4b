"""The files that `envctl trainer` writes, driven as TRL drives them. test_trl.py has TRL itself."""

import asyncio
import importlib
import inspect
import json
import sys

import pytest

from standins.models import Call
from support.evaluating import json_lines
from support.programs import ROOT, envctl, run, succeeded
from support.projects import framework_app, new_project, plain_app, project_of, replace_in, serving

MODULES = ("agent_view", "environment", "episode")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """write(target, flags...) gives the imported wrapper, and the rows of its dataset."""

    def written(*arguments):
        folder = tmp_path / "training"
        assert succeeded(envctl("trainer", *arguments, "-o", folder)) == str(folder / "train.py")
        monkeypatch.syspath_prepend(folder)
        rows = json_lines(folder / "tasks.jsonl")
        return importlib.import_module("environment"), rows

    yield written
    for name in MODULES:
        sys.modules.pop(name, None)


@pytest.fixture(scope="module")
def tasks_project(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("tasks"), "tasks", "--no-lock")
    rules = project / "server" / "my_game_env_environment.py"
    replace_in(
        rules,
        "return self._answer(calculated(",
        "return self._answer(absent if expression == 'bug' else calculated(",
    )
    return project


@pytest.fixture(scope="module")
def tasks_url(tasks_project):
    with serving(tasks_project, "--workers", 1) as server:
        yield server.url


def begun(wrapper, url, row):
    environment = wrapper.Environment(url)
    return environment, environment.reset(prompt=[], arguments=json.dumps(row["reset"]))


def tools_of(wrapper):
    public = [
        name for name, _ in inspect.getmembers(wrapper.Environment, inspect.isfunction) if name[0] != "_"
    ]
    return sorted(set(public) - {"reset"})


def test_the_model_is_shown_just_what_evaluate_shows_it(write, tasks_project, tasks_url, models):
    wrapper, rows = write(tasks_url)
    calls = [("calculate", {"expression": "2 * 21"}), ("submit", {"answer": "42"})]
    models.script = lambda asked: Call(*calls[len(asked.turns) // 2])
    succeeded(
        envctl("eval", tasks_url, "--policy", models.url, "--model", "any", "--split", "train", "-n", 1)
    )
    sent = models.asked[-1].body

    environment, first = begun(wrapper, tasks_url, rows[0])
    result = asyncio.run(environment.calculate(**calls[0][1]))
    assert [wrapper.SYSTEM_PROMPT, first, result] == [
        message["content"] for message in sent["messages"] if message["role"] != "assistant"
    ]
    offered = [
        {key: each[key] for key in ("name", "description", "parameters")} for each in wrapper.FUNCTIONS
    ]
    assert offered == [tool["function"] for tool in sent["tools"]]
    assert tools_of(wrapper) == ["calculate", "submit"]

    listed = json_lines(tasks_project / "tasks.jsonl")
    assert [row["id"] for row in rows] == [task["id"] for task in listed if task["split"] == "train"]
    assert {key for row in rows for key in row} == {"split", "id", "reset"}


def test_the_rewards_of_a_batch(write, tasks_project, tasks_url, capsys):
    wrapper, (row,) = write(tasks_url, "--split", "test", "-n", 1)
    tasks = json_lines(tasks_project / "tasks.jsonl")
    answer = str(next(task["answer"] for task in tasks if task["id"] == row["id"]))
    right, wrong, silent, broken = batch = [begun(wrapper, tasks_url, row)[0] for _ in range(4)]

    async def play():
        calls = [right.submit(answer=answer), right.submit(answer=answer), wrong.submit(answer="0.001")]
        return await asyncio.gather(*calls, broken.calculate(expression="bug"), return_exceptions=True)

    assert str(asyncio.run(play())[1]) == "The episode is over."
    assert wrapper.episode_return(environments=batch, completions=[]) == pytest.approx([1.0, 0.1, 0.0, None])
    assert "NameError" in capsys.readouterr().err

    silent.reset(arguments=json.dumps(row["reset"]))
    asyncio.run(silent.submit(answer=answer))
    assert wrapper.episode_return(environments=[silent]) == [1.0]
    with pytest.raises(wrapper.ServerError, match="No rollout of the batch has a score"):
        wrapper.episode_return(environments=[broken])


def test_doing_nothing_does_not_win_where_steps_cost(write, server):
    wrapper, rows = write("grid_world", "--max-steps", 3, "--seed", 5)
    assert (len(rows), rows[1]["reset"]) == (1000, {"seed": 6})
    walker, idler = (begun(wrapper, server("grid_world"), rows[0])[0] for _ in range(2))
    with pytest.raises(wrapper.RefusedError, match="action: Input should be"):
        asyncio.run(walker.act(action="SIDEWAYS"))
    for _ in range(3):
        asyncio.run(walker.act(action="UP"))
    with pytest.raises(wrapper.RefusedError, match="over"):
        asyncio.run(walker.act(action="UP"))
    assert wrapper.episode_return(environments=[walker, idler]) == pytest.approx([-0.3, -0.3])


def test_an_environments_words_stay_text(write, tmp_path):
    odd = '"""\\\n\');import os#\u2028 Args: %1 {name} (choices: x)'
    fields = f"origin: int = Field(0, alias='from', description={odd!r})"
    fields += f"; tags: list[str] | None = Field(None, description={odd!r})"
    app = framework_app(fields, step="seen['text'] = str(action.origin); seen['reward'] = None")
    project = project_of(tmp_path / "odd", app)
    wrapper, rows = write(project, "--prompt", odd + "\nSERVE: x = 1", "-n", 2)
    assert wrapper.SYSTEM_PROMPT.startswith(odd.replace("{name}", "odd"))
    assert wrapper.FUNCTIONS[0]["parameters"]["properties"]["tags"]["description"] == odd
    assert inspect.signature(wrapper.Environment.act).parameters["tags"].annotation == list[str] | None
    with serving(project) as server:
        environment, _ = begun(wrapper, server.url, rows[0])
        assert json.loads(asyncio.run(environment.act(**{"from": 7})))["observation"]["text"] == "7"
        with pytest.raises(wrapper.ServerError, match="No rollout"):
            wrapper.episode_return(environments=[environment])


def test_files_that_were_edited_are_kept(tmp_path):
    command = ("trainer", "echo", "-o", tmp_path)
    succeeded(envctl(*command))
    succeeded(envctl(*command))
    lint = ("check", "--config", ROOT / "pyproject.toml", "--ignore", "E501,I001", "--no-cache", tmp_path)
    succeeded(run(sys.executable, "-m", "ruff", *lint))
    (tmp_path / "train.py").write_text("mine")
    refused = envctl(*command)
    assert (refused.returncode, "another train.py" in refused.stderr) == (2, True)
    assert (tmp_path / "train.py").read_text() == "mine"
    succeeded(envctl(*command, "--overwrite"))
    assert "GRPOTrainer" in (tmp_path / "train.py").read_text()


def test_a_plain_server_is_refused(tmp_path):
    refused = envctl("trainer", project_of(tmp_path / "plain", plain_app()), "-o", tmp_path / "out")
    assert (refused.returncode, "create_app" in refused.stderr, (tmp_path / "out").exists()) == (
        1,
        True,
        False,
    )


def test_a_projects_own_files_are_never_replaced(tasks_project, tasks_url):
    tasks = (tasks_project / "tasks.jsonl").read_bytes()
    refused = envctl("trainer", tasks_url, "-o", tasks_project, "--overwrite")
    assert (refused.returncode, "folder of its own" in refused.stderr) == (2, True)
    assert (tasks_project / "tasks.jsonl").read_bytes() == tasks
