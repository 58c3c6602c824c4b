"""`envctl collect`, read back with OpenEnv's own classes."""

import json

import pytest
from openenv.core.harness.collect import EpisodeRecord, RolloutSerializer

from standins.models import Call, Say
from support.evaluating import BISECTION, evaluate, json_lines
from support.programs import envctl, succeeded


def collect(folder, *arguments, **options):
    return envctl("collect", *arguments, "-o", folder, **options)


def records(folder):
    found = [EpisodeRecord(**line) for line in json_lines(folder / "results.jsonl")]
    assert RolloutSerializer(folder).collected_episode_ids() == {record.episode_id for record in found}
    return sorted(found, key=lambda record: record.episode_id)


def test_a_models_rollouts_are_chats_without_the_system_prompt(models, server, tmp_path):
    url = server("number_guessing")
    endpoint = ("--llm-endpoint", "http://127.0.0.1", "--llm-port", models.port, "--model", "bisect")
    succeeded(
        collect(tmp_path, "games:guess", "--base-url", url, *endpoint, "-n", 3, "--system-prompt", "Win.")
    )
    assert json.loads((tmp_path / "metadata.json").read_text()) == {
        "env": "games:guess",
        "env_base_url": url,
        "provider": "openai-compatible",
        "model": "bisect",
        "llm_endpoint": "http://127.0.0.1",
        "llm_port": models.port,
        "num_episodes_requested": 3,
        "temperature": 0.2,
        "keep_losses": False,
    }
    assert (models.asked[0].system.split()[0], models.asked[0].body["max_tokens"]) == ("Win.", 16384)
    first, *_ = found = records(tmp_path)
    assert [(record.episode_id, record.reward, record.done) for record in found] == [
        (f"ep-00000{number}", 1, True) for number in range(3)
    ]
    steps = first.metrics["tool_calls"]
    assert [message["role"] for message in first.messages] == ["user", *["assistant", "tool"] * steps]
    _, said, answered, *_ = first.messages
    assert said["content"] == "It is from 1 to 100, so I try 50."
    assert said["tool_calls"][0]["function"] == {"name": "act", "arguments": '{"guess":50}'}
    assert (answered["tool_call_id"], answered["name"]) == (said["tool_calls"][0]["id"], "act")
    assert first.tool_trace[-1]["result"]["data"]["hint"] == "correct"


def test_the_query_of_an_endpoint_stays_out_of_the_metadata(models, tmp_path):
    endpoint = ("--llm-endpoint", "http://127.0.0.1?key=hidden", "--llm-port", models.port)
    collect(tmp_path, "number_guessing", *endpoint, "--model", "bisect", "-n", 1)
    assert json.loads((tmp_path / "metadata.json").read_text())["llm_endpoint"] == "http://127.0.0.1"


def test_the_reward_is_the_last_one_and_running_out_of_turns_is_not_done(tmp_path):
    succeeded(collect(tmp_path / "won", "grid_world", "--policy", "optimal", "-n", 1))
    succeeded(collect(tmp_path / "cut", "grid_world", "-n", 1, "--max-turns", 2, "--keep-losses"))
    (won,), (cut,) = records(tmp_path / "won"), records(tmp_path / "cut")
    assert (won.reward, won.verify_metrics["return"], won.done) == (1, 0.3, True)
    assert (cut.reward, cut.done, cut.metrics["turns"]) == (-0.1, False, 2)
    assert "--max-turns is 2" in collect(tmp_path / "none", "grid_world", "--max-turns", 2).stderr


def test_a_recording_is_collected_with_its_own_seed(tmp_path):
    found = evaluate("number_guessing", "--policy", "random", "--reset", '{"max_guesses": 999}', "--seed", 9)
    succeeded(envctl("runs", "episode", found.folder, 9, tmp_path / "won.jsonl"))
    policy = ("--policy", f"recorded:{tmp_path}/won.jsonl")
    succeeded(collect(tmp_path / "out", "number_guessing", *policy, "-n", 1, "--max-turns", 999))
    (won,) = records(tmp_path / "out")
    assert (won.reward, won.artifacts["reset"]) == (1, {"seed": 9, "max_guesses": 999})


def test_the_scripted_provider_plays_the_first_legal_action(zoo, tmp_path):
    succeeded(collect(tmp_path, f"{zoo}/nested_board", "-n", 1, "--max-turns", 4))
    assert [call["arguments"]["column"] for call in records(tmp_path)[0].tool_trace] == [0, 0, 0, 1]


def test_a_final_answer_ends_a_rollout_of_tools(models, tmp_path):
    models.script = lambda asked: (
        Say("Done.") if len(asked.turns) > 1 else Call("echo_message", {"message": "hi"})
    )
    provider = ("--provider", "anthropic", "--model", "any")
    succeeded(collect(tmp_path, "echo", *provider, "-n", 1, env={"ANTHROPIC_BASE_URL": models.url}))
    (record,) = records(tmp_path)
    assert (record.messages[-1], record.done) == ({"role": "assistant", "content": "Done."}, True)
    assert (record.tool_trace[0]["tool_name"], record.metrics) == (
        "echo_message",
        {"turns": 2, "tool_calls": 1},
    )


def test_the_filter_drops_and_failures_are_not_written(zoo, tmp_path):
    small = ("number_guessing", "--reset", '{"max_value": 60}', "-n", 40)
    succeeded(collect(tmp_path / "all", *small, "--keep-losses"))
    wins = [record for record in records(tmp_path / "all") if record.reward > 0]
    printed = succeeded(collect(tmp_path / "wins", *small))
    assert 0 < len(wins) < 40
    assert (records(tmp_path / "wins"), f"dropped {40 - len(wins)}," in printed) == (wins, True)
    assert "Collected 0," in succeeded(collect(tmp_path / "none", *small, "--min-reward", 1.5))

    flaky = collect(tmp_path / "dice", f"{zoo}/dice", "-n", 3, "--reset", '{"trouble": "reset"}')
    assert (len(records(tmp_path / "dice")), "ep-000002 failed" in flaky.stderr) == (2, True)


def test_a_collection_resumes_even_after_a_torn_line(tmp_path):
    same = ("number_guessing", "--policy", BISECTION, "--episode-id-prefix", "a-b")
    succeeded(collect(tmp_path / "whole", *same, "-n", 5))
    succeeded(collect(tmp_path, *same, "-n", 3))
    path = tmp_path / "results.jsonl"
    path.write_bytes(path.read_bytes()[:-40])
    assert "Collected 3, skipped 2" in succeeded(collect(tmp_path, *same, "-n", 5))
    assert records(tmp_path) == records(tmp_path / "whole")
    assert "began with the seed 0" in collect(tmp_path, *same, "--seed", 100).stderr
    assert 'the env "number_guessing"' in collect(tmp_path, "grid_world", *same[1:]).stderr
    assert records(tmp_path) == records(tmp_path / "whole")

    path.write_text("mine\n" + path.read_text())
    earlier = path.read_text()
    assert "results.jsonl:1" in collect(tmp_path, *same).stderr
    succeeded(collect(tmp_path, *same, "-n", 1, "--no-resume"))
    (backup,) = tmp_path.glob("results.*.bak.jsonl")
    assert (backup.read_text(), len(records(tmp_path))) == (earlier, 1)


def test_rollouts_are_pushed_and_nothing_else_in_their_folder(hub, tmp_path):
    (tmp_path / ".env").write_text("KEY=mine")
    push = (
        "grid_world",
        "--policy",
        "optimal",
        "-H",
        "tester/walks",
        "--private",
        "--commit-message",
        "Walks",
    )
    refused = collect(tmp_path, *push, env=hub.variables(user=None))
    assert (refused.returncode, (tmp_path / "results.jsonl").exists()) == (1, False)
    assert succeeded(collect(tmp_path, *push, env=hub.variables())).endswith("/datasets/tester/walks")
    dataset = hub.datasets["tester/walks"]
    assert sorted(dataset.files) == [".gitattributes", "README.md", "metadata.json", "results.jsonl"]
    assert (dataset.private, dataset.commits[-1].summary) == (True, "Walks")
    assert dataset.files["results.jsonl"] == (tmp_path / "results.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["echo", "--provider", "openai"], "needs --model"),
        (["echo", "--model", "x"], "needs --provider"),
        (["echo", "--dataset-config", "[1]"], "JSON object"),
        (["echo", "--private"], "--push-to-hub"),
        ([], "No target"),
    ],
)
def test_bad_usage_is_named(tmp_path, arguments, words):
    process = collect(tmp_path, *arguments)
    assert (process.returncode, words in process.stderr) == (2, True), process.stderr


def test_the_size_of_a_models_run_is_printed_first(models, tmp_path):
    endpoint = ("--llm-endpoint", "http://127.0.0.1", "--llm-port", models.port, "--model", "bisect")
    for count, size in (
        (2, "2 episodes of up to 9 steps: up to 18 calls"),
        (3, "1 episode of up to 9 steps"),
    ):
        assert collect(tmp_path, "number_guessing", *endpoint, "-n", count).stderr.startswith(size)
