"""What a newcomer asks for that is done on a page, and not in a chat."""

from adsteward.text import Text
from adsteward_intent.chat import Chat
from adsteward_intent.message import Message
from adsteward_intent.tokens import AMOUNTS, Kind, Trait
from adsteward_intent.types import Understanding, aside

# Kept out of the vocabulary, where "spend on Google" would pass over them and get the whole account's figure.
_PLATFORMS = ("google", "meta", "facebook", "ocean engine", "谷歌", "巨量")
_FILES = ("csv", "excel", "xlsx", "file", "文件", "表格")

_IMPORT = Text(
    "Drop a report or an order export (CSV or Excel) on this page, or run “adsteward import FILE”. "
    "Products are imported on the Products page.",
    "把广告报表或订单文件（CSV 或 Excel）拖到这个页面上，或运行「adsteward import 文件名」。商品请在「商品」页导入。",
)
_CONNECT = Text(
    "An owner connects Google Ads, Meta or Ocean Engine on the Ad accounts page. "
    "An account is read-only until they allow writes.",
    "所有者可以在「广告账户」页连接巨量引擎、Google Ads 或 Meta。允许写入之前，账户是只读的。",
)
_INVITE = Text("An owner invites people under Settings › Members.", "所有者可以在「设置 › 成员」里邀请同事。")


def read_setting_up(message: Message, _: Chat) -> Understanding | None:
    """Never complete, so that a model answers if there is one."""
    words, text = message.whole, message.text.casefold()
    is_about_account = words.has(Kind.PERIOD, Kind.METRIC, Kind.RATIO, Kind.ACTION, Kind.PAST, Kind.RANK, *AMOUNTS)
    if is_about_account or any(token.mention.exact for token in words):
        return None
    if words.says(Trait.CONNECTING) and (words.has(Kind.ALL) or any(name in text for name in _PLATFORMS)):
        return aside("directions", _CONNECT, complete=False)
    if words.says(Trait.IMPORTING) and (words.has(Kind.OVERVIEW) or any(name in text for name in _FILES)):
        return aside("directions", _IMPORT, complete=False)
    if words.says(Trait.INVITING) and not words.has(Kind.OVERVIEW):
        return aside("directions", _INVITE, complete=False)
    return None
