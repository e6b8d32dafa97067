"""What OpenAI-compatible vendors really send, over real HTTP."""

import asyncio
import json

import aiohttp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adsteward.data import data_dir
from adsteward.models import pacing
from adsteward.models.chat import Completion, ModelUnavailable, ToolCall
from adsteward.models.markup import Sieve
from adsteward.models.openai_chat import OpenAIChat
from adsteward.models.roles import Models
from adsteward.models.wrappers import ToolsInPrompt, WithFallback
from adsteward.prompts import Prompts
from adsteward.settings import Endpoint, Settings
from tests.support.api import eventually
from tests.support.model import chunk, says

ASK = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]


class Heard(list):
    def __call__(self, channel, text):
        self.append((channel, text))

    def on(self, wanted):
        return "".join(text for channel, text in self if channel == wanted)


@pytest.fixture
async def client_for(model):
    async with aiohttp.ClientSession() as session:
        yield lambda name="plain", **options: OpenAIChat(lambda: session, Endpoint(name, model.base_url), 5, **options)


@pytest.fixture
def complete(model, client_for):
    async def run(*chunks, client=None, messages=ASK):
        model.will(list(chunks))
        heard = Heard()
        completion = await (client or client_for()).complete(messages, [], heard)
        completion.heard = heard
        return completion

    return run


def piece(name=None, arguments=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def made(completion):
    return [(call.name, call.arguments()) for call in completion.calls]


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
async def test_reasoning_is_read_under_either_name_and_kept_with_the_message(complete, field):
    completion = await complete(chunk(**{field: "Hmm."}), *says("Hi."))
    assert (completion.heard.on("reasoning"), completion.heard.on("text")) == ("Hmm.", "Hi.")
    assert completion.as_message()["reasoning_content"] == "Hmm."


@pytest.mark.parametrize(
    ("name", "setting", "sent"),
    [
        ("deepseek-reasoner", None, ["Hmm.", ""]),
        ("gpt", None, [None, None]),
        ("gpt", True, ["Hmm.", ""]),
        ("deepseek", False, [None, None]),
    ],
)
async def test_reasoning_goes_back_only_to_a_vendor_that_wants_it(model, complete, client_for, name, setting, sent):
    history = [
        Completion(reasoning=reasoning, calls=[ToolCall("a", "f", "")]).as_message() for reasoning in ("Hmm.", "")
    ]
    await complete(*says("Hi."), client=client_for(name, send_reasoning=setting), messages=history)
    assert [message.get("reasoning_content") for message in model.requests[0]["messages"]] == sent


@pytest.mark.parametrize("index", [{}, {"index": 0}], ids=["no index", "always 0"])
@pytest.mark.parametrize("ids", [("a", "b"), (None, None), ("", "")], ids=["ids", "no ids", "empty ids"])
async def test_parallel_calls_stay_apart_whatever_their_index_id_and_finish_reason(complete, index, ids):
    completion = await complete(
        piece("f", '{"n":', id=ids[0], **index),
        piece(None, "1}", **index),
        piece("f", '{"n":2}', id=ids[1], **index),
        chunk("stop"),
    )
    assert made(completion) == [("f", {"n": 1}), ("f", {"n": 2})]
    assert len({call.id for call in completion.calls} - {""}) == 2


async def test_empty_ids_and_names_in_later_deltas_overwrite_nothing(complete):
    completion = await complete(
        piece("f", "", id="a", index=0),
        piece("", '{"n":', id="", index=0),
        chunk(tool_calls=[{}]),
        piece("", "1}", id="", index=0),
        chunk("tool_calls"),
    )
    assert (made(completion), completion.calls[0].id) == ([("f", {"n": 1})], "a")


async def test_missing_choices_and_deltas_are_passed_over_and_usage_is_still_read(complete):
    usage = {"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 3}}
    odd = [{"choices": None}, {"choices": [{"delta": None}]}, b": keep-alive\n\n", b"data:\r\n\r\n"]
    completion = await complete(*odd, chunk(content="Hi."), usage, b"data: [DONE]")
    assert (completion.text, completion.input_tokens, completion.output_tokens) == ("Hi.", 11, 3)


async def test_a_character_split_between_packets_arrives_whole_and_usage_is_estimated(complete):
    line = f"data: {json.dumps(chunk('stop', content='你好'), ensure_ascii=False)}\n\n".encode()
    cut = line.index("你".encode()) + 1
    completion = await complete(line[:cut], line[cut:])
    assert (completion.text, completion.input_tokens > 0) == ("你好", True)


@pytest.mark.parametrize("before", ["", "\n\n", "Let me look."])
async def test_text_ahead_of_a_call_and_dropped_arguments_do_not_lose_the_call(complete, before):
    assert made(await complete(chunk(content=before), piece("f", None, id="a", index=0), chunk("stop"))) == [("f", {})]


@pytest.mark.parametrize(
    "written",
    [
        '<tool_call>\n{"name": "f", "arguments": {"n": 1}}\n</tool_call>',
        '<tool_call>[{"name": "f", "arguments": "{\\"n\\": 1}"}]',
        '{"type":"function","function":{"name":"f","arguments":{"n":1}}}',
        '```tool_call\n{"name": "f", "arguments": {"n": 1}}\n```',
        '<function=f>{"n": 1}</function>',
        '[TOOL_CALLS][{"name": "f", "arguments": {"n": 1}}]',
        '{"name": "f", "parameters": {"n": 1}}',
        '```json\n{"name": "f", "arguments": {"n": 1}}\n```',
    ],
)
async def test_a_call_written_as_text_is_made_and_never_shown(complete, written):
    completion = await complete(*says(*written))
    assert (made(completion), completion.text, completion.heard) == ([("f", {"n": 1})], "", [])


async def test_calls_after_a_preamble_are_made_and_one_that_cannot_be_read_is_sent_back(complete):
    two = 'Let me look.\n{"name": "f", "arguments": {}}\n{"name": "g", "arguments": {}}'
    completion = await complete(*says(*two))
    assert (made(completion), completion.heard.on("text")) == ([("f", {}), ("g", {})], "Let me look.\n")
    assert made(await complete(*says("<tool_call>f<arg_key>n</arg_key></tool_call>"))) == [("unreadable_call", {})]


async def test_json_that_is_no_call_is_ordinary_text(complete):
    text = 'Use ```json\n{"name": "Sale"}\n``` or {"name": "Brand"}.'
    assert (await complete(*says(*text))).heard.on("text") == text


@pytest.mark.parametrize("reason", ["length", "content_filter"])
async def test_a_reply_that_the_server_cut_short_is_no_answer(complete, reason):
    with pytest.raises(ModelUnavailable):
        await complete(chunk(content="I recommend that you do not"), chunk(reason))


async def test_thinking_with_no_opening_tag_is_held_back_for_a_model_known_for_it(complete, client_for):
    completion = await complete(*says("I wonder", "</th", "ink>\n\nHi."), client=client_for("Qwen3-8B"))
    assert completion.heard == [("reasoning", "I wonder"), ("text", "Hi.")]


async def test_any_other_model_that_does_so_is_retracted_once_and_then_known(complete, client_for):
    client = client_for()
    first, second = [await complete(*says("I wonder", "</think>Hi."), client=client) for _ in range(2)]
    assert (first.text, first.heard.on("retract")) == ("Hi.", "I wonder")
    assert second.heard.on("text") == "Hi."


PARTS = [
    "<think>",
    "</think>",
    "<tool_call>",
    "</tool_call>",
    '{"name":"f","arguments":{}}',
    "a < b",
    "[1]",
    " ",
    "好",
    "<",
]


@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join), st.integers(1, 9))
def test_no_markup_reaches_the_text_however_the_reply_is_cut(reply, size):
    whole, heard = Sieve(Heard(), may_open_thinking=True), Heard()
    whole.feed(reply)
    whole.finish()
    cut = Sieve(heard)
    for start in range(0, len(reply), size):
        cut.feed(reply[start : start + size])
    cut.finish()
    assert (cut.text, cut.reasoning, cut.calls) == (whole.text, whole.reasoning, whole.calls)
    assert not any(tag in heard.on("text") for tag in PARTS[:4])


async def test_a_model_that_loops_is_cut_off(complete):
    with pytest.raises(ModelUnavailable, match="ran on"):
        await complete(*says(*["c1, c2, " * 1_000] * 20))


async def test_a_busy_server_is_tried_once_more_and_then_the_fallback_answers(model, client_for):
    model.will(429, 503, says("From the second."))
    completion = await WithFallback([client_for("first"), client_for("second")]).complete(ASK, [], Heard())
    assert (completion.model, [request["model"] for request in model.requests]) == (
        "second",
        ["first", "first", "second"],
    )


async def test_a_fallback_never_repeats_what_the_user_has_seen(model, client_for):
    model.will([chunk(content="You have")])
    with pytest.raises(ModelUnavailable):
        await WithFallback([client_for("first"), client_for("second")]).complete(ASK, [], Heard())


async def test_a_server_that_ignores_tools_is_given_them_in_the_prompt(model, client_for):
    model.will(says("Done."))
    history = [*ASK, Completion(calls=[ToolCall("a", "f", '{"n":1}')]).as_message(), {"role": "tool", "content": "{}"}]
    wrapped = ToolsInPrompt(client_for(), Prompts(data_dir("prompts")))
    await wrapped.complete(history, [{"function": {"name": "f"}}], Heard())
    [request] = model.requests
    assert ("tools" in request, '{"name":"f"}' in request["messages"][0]["content"]) == (False, True)
    assert [message["role"] for message in request["messages"]] == ["system", "user", "assistant", "user"]
    assert ASK[0]["content"] == "Be brief."


def test_a_role_borrows_the_chat_models_key_only_with_its_address():
    settings = Settings(
        llm_base_url="https://a.example/v1/", llm_model="big", llm_api_key="key", cheap_model="small",
        fallback_model="other", fallback_base_url="https://b.example/v1",
    )  # fmt: skip
    assert (settings.endpoint("cheap").base_url, settings.endpoint("cheap").headers) == (
        "https://a.example/v1",
        {"Authorization": "Bearer key"},
    )
    assert (settings.endpoint("fallback").headers, settings.endpoint("embedding"), settings.endpoint("image")) == (
        {},
        None,
        None,
    )
    assert [model.name for model in Models(settings, Prompts()).for_role("cheap").models] == ["small", "big", "other"]


async def test_a_crowd_of_streams_is_read_in_bunches_and_each_stays_whole(model, client_for, monkeypatch):
    monkeypatch.setattr(pacing, "PAUSE_FOR_EACH_SECONDS", 1)
    client, words, all_began = client_for(), [f"word{number} " for number in range(40)], asyncio.Event()

    async def crowd():
        listeners = [Heard() for _ in range(2 * pacing.FEW_STREAMS)]
        all_began.clear()
        model.will(*([chunk(content="So "), all_began, *says(*words)] for _ in listeners))
        asking = asyncio.gather(*(client.complete(ASK, [], heard) for heard in listeners))

        async def have_all_begun():
            return all(listeners)

        await eventually(have_all_begun)
        all_began.set()
        await asking
        return listeners

    for listeners in (await crowd(), await crowd()):  # the second is on the connections that were paused
        assert {heard.on("text") for heard in listeners} == {"".join(["So ", *words])}
        assert min(map(len, listeners)) < len(words)


@pytest.mark.parametrize(
    "ending", [{"error": {"message": "overloaded"}}, {"choices": [{"finish_reason": "length"}]}, 7]
)
async def test_text_that_arrives_together_with_a_fault_is_still_heard(model, client_for, ending):
    model.will([b"".join(f"data: {json.dumps(part)}\n\n".encode() for part in (chunk(content="Half of it"), ending))])
    with pytest.raises(ModelUnavailable, match="broke off"):
        await client_for().complete(ASK, [], heard := Heard())
    assert heard.on("text") == "Half of it"
