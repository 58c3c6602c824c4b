"""The scripted model server, with the providers' own packages as its clients and judges."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anthropic
import openai
import pytest

from standins.models import Call, Calls, Cut, Hang, Models, Raw, Refuse, Say, Turn

SCHEMA = {"type": "object", "properties": {"guess": {"type": "integer"}}}
HELLO = {"role": "user", "content": "Hello"}


class OpenAi:
    package, name = openai, "openai"

    def __init__(self, url, key="any"):
        self.client = openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0)

    def ask(self, messages=(HELLO,), model="m", **more):
        raw = self.client.chat.completions.with_raw_response.create(model=model, messages=messages, **more)
        # The package builds its replies without validating them.
        return openai.types.chat.ChatCompletion.model_validate_json(raw.http_response.text, strict=True)

    @staticmethod
    def tool(name="act", schema=SCHEMA):
        return {"type": "function", "function": {"name": name, "parameters": schema}}

    @staticmethod
    def call(identifier):
        call = {"id": identifier, "type": "function", "function": {"name": "act", "arguments": "{}"}}
        return {"role": "assistant", "tool_calls": [call]}

    @staticmethod
    def result(identifier, text="fine"):
        return {"role": "tool", "tool_call_id": identifier, "content": text}

    @staticmethod
    def read(reply):
        """The text, the calls as (id, name, arguments), and the message to send back."""
        message = reply.choices[0].message
        calls = [(c.id, c.function.name, json.loads(c.function.arguments)) for c in message.tool_calls or []]
        return message.content or "", calls, message.model_dump(exclude_none=True)


class Anthropic:
    package, name = anthropic, "anthropic"

    def __init__(self, url, key="any"):
        self.client = anthropic.Anthropic(base_url=url, api_key=key, max_retries=0)

    def ask(self, messages=(HELLO,), model="m", **more):
        create = self.client.messages.with_raw_response.create
        raw = create(model=model, messages=messages, max_tokens=99, **more)
        return anthropic.types.Message.model_validate_json(raw.http_response.text, strict=True)

    @staticmethod
    def tool(name="act", schema=SCHEMA):
        return {"name": name, "input_schema": schema}

    @staticmethod
    def call(identifier):
        block = {"type": "tool_use", "id": identifier, "name": "act", "input": {}}
        return {"role": "assistant", "content": [block]}

    @staticmethod
    def result(identifier, text="fine"):
        block = {"type": "tool_result", "tool_use_id": identifier, "content": text}
        return {"role": "user", "content": [block]}

    @staticmethod
    def read(reply):
        text = "".join(block.text for block in reply.content if block.type == "text")
        calls = [(block.id, block.name, block.input) for block in reply.content if block.type == "tool_use"]
        blocks = [block.model_dump(exclude_none=True) for block in reply.content]
        return text, calls, {"role": "assistant", "content": blocks}


@pytest.fixture(params=[OpenAi, Anthropic], ids=lambda kind: kind.name)
def user(request, models):
    return request.param(models.url)


def wait_for(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_no_client_reaches_a_provider_by_default():
    for client in (openai.OpenAI(api_key="any"), anthropic.Anthropic(api_key="any")):
        assert client.base_url.host == "127.0.0.1"


def test_openai_text_usage_and_finish(models):
    user = OpenAi(models.url)
    models.script = lambda asked: Say(f"{asked.system}|{asked.last}", usage=(7, 2), finish="length")
    reply = user.ask([{"role": "system", "content": "Be é"}, HELLO])
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Be é|Hello", "length")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens, reply.usage.total_tokens) == (7, 2, 9)
    models.script = lambda asked: Call("act", '{"guess": ', usage=None)
    reply = user.ask()
    assert (reply.usage, reply.choices[0].finish_reason) == (None, "tool_calls")
    assert reply.choices[0].message.tool_calls[0].function.arguments == '{"guess": '


def test_anthropic_text_usage_and_finish(models):
    user = Anthropic(models.url)
    models.script = lambda asked: Say(f"{asked.system}|{asked.last}", usage=(7, 2), finish="length")
    reply = user.ask(system="Be é")
    assert (reply.content[0].text, reply.stop_reason) == ("Be é|Hello", "max_tokens")
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (7, 2)
    models.script = lambda asked: Call("act", '{"guess": ', usage=None)
    reply = user.client.messages.create(model="m", messages=[HELLO], max_tokens=9)
    assert (reply.usage, reply.stop_reason, reply.content[0].input) == (None, "tool_use", '{"guess": ')


def test_anthropic_streams_the_same_reply(models):
    user = Anthropic(models.url)
    models.script = lambda asked: Call("act", {"guess": 1}, "One.", usage=(7, 2))
    with user.client.messages.stream(
        model="m", messages=[HELLO], max_tokens=9, tools=[user.tool()]
    ) as stream:
        reply = stream.get_final_message()
    text, [(_, *call)], _ = user.read(reply)
    assert (text, call, reply.stop_reason) == ("One.", ["act", {"guess": 1}], "tool_use")
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (7, 2)


def test_calls_and_their_results(models, user):
    models.script = lambda asked: Calls([Call("act", {"guess": 1}, "Two."), Call("act", {"guess": 2})])
    text, calls, message = user.read(user.ask(tools=[user.tool()]))
    assert (text, [call[1:] for call in calls]) == ("Two.", [("act", {"guess": 1}), ("act", {"guess": 2})])
    user.ask(
        [HELLO, message, user.result(calls[0][0], "a"), user.result(calls[1][0], "b")], tools=[user.tool()]
    )
    asked = models.asked[-1]
    assert (asked.protocol, asked.model, asked.tools, asked.last) == (user.name, "m", {"act": SCHEMA}, "b")
    assert asked.turns == [
        Turn("user", "Hello"),
        Turn("assistant", "Two.", [("act", {"guess": 1}), ("act", {"guess": 2})]),
        Turn("tool", "a"),
        Turn("tool", "b"),
    ]


def test_the_key_and_the_list(models, user):
    models.key, models.names = "secret", ["one", "two"]
    for request in (user.ask, user.client.models.list):
        with pytest.raises(user.package.AuthenticationError):
            request()
    known = type(user)(models.url, "secret")
    assert [model.id for model in known.client.models.list()] == ["one", "two"]
    assert user.read(known.ask(model="mute"))[0] == "I would rather not."


def test_each_error_is_its_typed_exception(models, user):
    kinds = {
        400: "BadRequestError",
        401: "AuthenticationError",
        403: "PermissionDeniedError",
        404: "NotFoundError",
        429: "RateLimitError",
        500: "InternalServerError",
        529: "OverloadedError" if user.package is anthropic else "InternalServerError",
    }
    models.script = lambda asked: Refuse(int(asked.model), "No.", {"Retry-After": 3})
    for status, kind in kinds.items():
        with pytest.raises(getattr(user.package, kind)) as caught:
            user.ask(model=str(status))
        if user.package is anthropic:
            error = anthropic.types.ErrorResponse.model_validate(caught.value.body).error
        else:
            error = openai.types.ErrorObject.model_validate(caught.value.body)
        assert (error.message, caught.value.response.headers["retry-after"]) == ("No.", "3")


def test_raw_cut_and_hang(models, user):
    models.script = lambda asked: Raw(b"<html>", 502)
    with pytest.raises(user.package.InternalServerError) as caught:
        user.ask()
    assert (caught.value.status_code, caught.value.response.content) == (502, b"<html>")
    models.script = lambda asked: Cut()
    with pytest.raises(user.package.APIConnectionError):
        user.ask()
    models.script = lambda asked: Hang()
    with pytest.raises(user.package.APITimeoutError):
        user.ask(timeout=0.1)
    wait_for(lambda: models.asked[-1].abandoned)


def test_a_hang_blocks_nobody_else_and_ends_with_the_server():
    with ThreadPoolExecutor() as pool:
        with Models() as models:
            waiting = pool.submit(OpenAi(models.url).ask, model="hang", timeout=20)
            wait_for(lambda: models.asked)
            OpenAi(models.url).ask(model="mute")
            assert not waiting.done()
        assert type(waiting.exception()) is openai.APIConnectionError


def assert_refused(models, user, rules):
    for words, request in rules.items():
        with pytest.raises(user.package.BadRequestError, match=words):
            user.ask(**request)
        assert words in models.violations.pop()


def test_rules_of_both_protocols(models, user):
    def talk(*messages):
        return {"messages": [HELLO, *messages], "tools": [user.tool()]}

    call, result = user.call, user.result
    rules = {
        "'a.b' must match": {"tools": [user.tool("a.b")]},
        "xx' must match": {"tools": [user.tool("x" * 65)]},
        "two tools": {"tools": [user.tool(), user.tool()]},
        "of type object": {"tools": [user.tool(schema={"type": "string"})]},
        **{word: {"tools": [user.tool(schema=SCHEMA | {word: []})]} for word in ("oneOf", "anyOf", "allOf")},
        "no such call": talk(result("a")),
        "no result follows the call a": talk(call("a")),
        "no result follows the call b": talk(call("b"), HELLO, result("b")),
        "used twice": talk(call("a"), result("a"), call("a"), result("a")),
        "unknown members: colour": {"extra_body": {"colour": 1}},
        "unknown members: mood": talk(HELLO | {"mood": 1}),
        "unknown role": talk({"role": "judge", "content": "x"}),
        "messages must be a list": {"messages": []},
        "temperature must": {"extra_body": {"temperature": 2.5}},
        "above 0": {"extra_body": {"max_tokens": 0}},
        "tool_choice needs tools": {"tool_choice": "auto"},
        "Content-Type": {"extra_headers": {"Content-Type": "text/plain"}},
    }
    assert_refused(models, user, rules)


def test_rules_of_openai(models):
    user, call = OpenAi(models.url), OpenAi.call("a")
    call["tool_calls"][0]["function"]["arguments"] = {}
    rules = {
        "tools must be a list": {"tools": []},
        "more than 128": {"tools": [user.tool(f"t{index}") for index in range(129)]},
        "needs content or tool_calls": {"messages": [HELLO, {"role": "assistant"}]},
        "arguments must be a string": {"messages": [HELLO, call, user.result("a")]},
        "does not stream": {"stream": True},
        "exclude each other": {"max_tokens": 1, "max_completion_tokens": 1},
        "parallel_tool_calls needs": {"parallel_tool_calls": False},
    }
    assert_refused(models, user, rules)


def test_rules_of_anthropic(models):
    user, call = Anthropic(models.url), Anthropic.call("a")
    call["content"][0]["input"] = "{"
    rules = {
        "lacks max_tokens": {"extra_body": {"max_tokens": None}},
        "anthropic-version": {"extra_headers": {"anthropic-version": anthropic.omit}},
        "unknown role: system": {"messages": [{"role": "system", "content": "x"}, HELLO]},
        "must not be empty": {"messages": [{"role": "user", "content": [{"type": "text", "text": " "}]}]},
        "content must be a list": {"messages": [HELLO, {"role": "assistant", "content": []}, HELLO]},
        "tool blocks need": {"messages": [HELLO, user.call("a"), user.result("a")]},
        "input must be an object": {"messages": [HELLO, call, user.result("a")], "tools": [user.tool()]},
        "id must match": {"messages": [HELLO, user.call("a:b"), user.result("a:b")], "tools": [user.tool()]},
    }
    assert_refused(models, user, rules)


def test_a_broken_script_is_a_violation(models):
    models.script = lambda asked: 1 / 0
    with pytest.raises(openai.BadRequestError):
        OpenAi(models.url).ask()
    assert "ZeroDivisionError" in models.violations.pop()


@pytest.mark.parametrize("target", [1, 37, 100])
def test_bisect_finds_the_number(user, target):
    def seen(hint):
        return json.dumps({"observation": {"hint": hint, "min_value": 1, "max_value": 100}, "done": False})

    messages = [{"role": "user", "content": f"Play {{well}}.\n{seen('game_started')}"}]
    for _ in range(7):
        _, [(identifier, _, action)], message = user.read(user.ask(messages, "bisect", tools=[user.tool()]))
        if action["guess"] == target:
            return
        hint = "too_low" if action["guess"] < target else "too_high"
        messages += [message, user.result(identifier, seen(hint))]
    pytest.fail("Seven guesses were not enough.")


def test_echo_repeats(user):
    messages, tools = [{"role": "user", "content": "Repeat this exactly: a: b"}], [user.tool("echo_message")]
    assert user.read(user.ask(messages, "echo"))[0] == "a: b"
    _, [(identifier, *call)], message = user.read(user.ask(messages, "echo", tools=tools))
    assert call == ["echo_message", {"message": "a: b"}]
    assert (
        user.read(user.ask([*messages, message, user.result(identifier)], "echo", tools=tools))[0] == "a: b"
    )


def test_as_a_program_it_ends_with_its_input_and_tells_of_violations():
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "standins.models"], env=environment, text=True, **pipes
    ) as program:
        user = OpenAi(f"http://127.0.0.1:{int(program.stdout.readline())}")
        assert user.read(user.ask(model="mute"))[0] == "I would rather not."
        with pytest.raises(openai.NotFoundError):
            user.ask(model="other")
        with pytest.raises(openai.BadRequestError):
            user.ask(tools=[])
        assert "tools must be a list" in program.communicate(timeout=10)[1]
    assert program.returncode == 1
