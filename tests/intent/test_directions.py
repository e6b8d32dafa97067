import pytest

from tests.intent.harness import Conversation


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("how do I import my data?", "adsteward import"),
        ("can I upload a csv", "adsteward import"),
        ("怎么导入我的数据", "adsteward import"),
        ("connect my Google Ads account", "Ad accounts page"),
        ("怎么连接巨量引擎", "Ad accounts page"),
        ("how do I invite a colleague?", "Members"),
    ],
)
def test_a_newcomer_is_told_where_to_go(text, page):
    found = Conversation().say(text)
    assert (page in found.reply.en, list(found.calls), found.complete) == (True, [], False)


@pytest.mark.parametrize(
    "text", ["I need to upload a report, what did we spend yesterday?", "导入的数据里上周花了多少"]
)
def test_a_question_about_figures_is_still_answered(text):
    assert [call.name for call in Conversation().say(text).calls] == ["query_performance"]
