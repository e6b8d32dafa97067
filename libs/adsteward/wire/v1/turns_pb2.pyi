import datetime

from adsteward.wire.v1 import envelope_pb2 as _envelope_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Caller(_message.Message):
    __slots__ = ("user_id", "user_name", "role", "workspace_id", "workspace_name", "currency", "timezone", "demo", "by_token")
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    USER_NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    WORKSPACE_NAME_FIELD_NUMBER: _ClassVar[int]
    CURRENCY_FIELD_NUMBER: _ClassVar[int]
    TIMEZONE_FIELD_NUMBER: _ClassVar[int]
    DEMO_FIELD_NUMBER: _ClassVar[int]
    BY_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user_id: str
    user_name: str
    role: str
    workspace_id: str
    workspace_name: str
    currency: str
    timezone: str
    demo: bool
    by_token: bool
    def __init__(self, user_id: _Optional[str] = ..., user_name: _Optional[str] = ..., role: _Optional[str] = ..., workspace_id: _Optional[str] = ..., workspace_name: _Optional[str] = ..., currency: _Optional[str] = ..., timezone: _Optional[str] = ..., demo: _Optional[bool] = ..., by_token: _Optional[bool] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("id", "caller", "thread_id", "run_id", "text", "campaign_id", "preferred_language", "asked_at", "dry_run", "worker")
    ID_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    THREAD_ID_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    CAMPAIGN_ID_FIELD_NUMBER: _ClassVar[int]
    PREFERRED_LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    ASKED_AT_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WORKER_FIELD_NUMBER: _ClassVar[int]
    id: str
    caller: Caller
    thread_id: str
    run_id: str
    text: str
    campaign_id: str
    preferred_language: str
    asked_at: _timestamp_pb2.Timestamp
    dry_run: bool
    worker: str
    def __init__(self, id: _Optional[str] = ..., caller: _Optional[_Union[Caller, _Mapping]] = ..., thread_id: _Optional[str] = ..., run_id: _Optional[str] = ..., text: _Optional[str] = ..., campaign_id: _Optional[str] = ..., preferred_language: _Optional[str] = ..., asked_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., dry_run: _Optional[bool] = ..., worker: _Optional[str] = ...) -> None: ...

class ToolCall(_message.Message):
    __slots__ = ("id", "name", "arguments_json")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_JSON_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    arguments_json: str
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., arguments_json: _Optional[str] = ...) -> None: ...

class PlannedCall(_message.Message):
    __slots__ = ("id", "goal", "call", "needs")
    ID_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    goal: str
    call: ToolCall
    needs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., goal: _Optional[str] = ..., call: _Optional[_Union[ToolCall, _Mapping]] = ..., needs: _Optional[_Iterable[str]] = ...) -> None: ...

class Intent(_message.Message):
    __slots__ = ("name", "language", "entities_json", "complete", "calls", "reply", "outcome", "state_json", "mode", "plan")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_JSON_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    STATE_JSON_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    name: str
    language: str
    entities_json: str
    complete: bool
    calls: _containers.RepeatedCompositeFieldContainer[ToolCall]
    reply: str
    outcome: str
    state_json: str
    mode: str
    plan: _containers.RepeatedCompositeFieldContainer[PlannedCall]
    def __init__(self, name: _Optional[str] = ..., language: _Optional[str] = ..., entities_json: _Optional[str] = ..., complete: _Optional[bool] = ..., calls: _Optional[_Iterable[_Union[ToolCall, _Mapping]]] = ..., reply: _Optional[str] = ..., outcome: _Optional[str] = ..., state_json: _Optional[str] = ..., mode: _Optional[str] = ..., plan: _Optional[_Iterable[_Union[PlannedCall, _Mapping]]] = ...) -> None: ...

class UnderstandTurn(_message.Message):
    __slots__ = ("workspace_id", "thread_id", "turn")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    THREAD_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    thread_id: str
    turn: Turn
    def __init__(self, workspace_id: _Optional[str] = ..., thread_id: _Optional[str] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ...) -> None: ...

class RunTurn(_message.Message):
    __slots__ = ("workspace_id", "thread_id", "turn", "intent")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    THREAD_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    INTENT_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    thread_id: str
    turn: Turn
    intent: Intent
    def __init__(self, workspace_id: _Optional[str] = ..., thread_id: _Optional[str] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., intent: _Optional[_Union[Intent, _Mapping]] = ...) -> None: ...

class CallTools(_message.Message):
    __slots__ = ("workspace_id", "request_id", "turn", "language", "calls", "deadline", "by_model", "tokens_left", "findings_json", "parser_state_json")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    BY_MODEL_FIELD_NUMBER: _ClassVar[int]
    TOKENS_LEFT_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_JSON_FIELD_NUMBER: _ClassVar[int]
    PARSER_STATE_JSON_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    request_id: str
    turn: Turn
    language: str
    calls: _containers.RepeatedCompositeFieldContainer[ToolCall]
    deadline: _timestamp_pb2.Timestamp
    by_model: bool
    tokens_left: int
    findings_json: bytes
    parser_state_json: bytes
    def __init__(self, workspace_id: _Optional[str] = ..., request_id: _Optional[str] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., language: _Optional[str] = ..., calls: _Optional[_Iterable[_Union[ToolCall, _Mapping]]] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., by_model: _Optional[bool] = ..., tokens_left: _Optional[int] = ..., findings_json: _Optional[bytes] = ..., parser_state_json: _Optional[bytes] = ...) -> None: ...

class ToolsCalled(_message.Message):
    __slots__ = ("results_json",)
    RESULTS_JSON_FIELD_NUMBER: _ClassVar[int]
    results_json: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, results_json: _Optional[_Iterable[bytes]] = ...) -> None: ...

class TurnFinished(_message.Message):
    __slots__ = ("workspace_id", "thread_id", "turn", "record_json", "recording_json", "tools_json")
    class ToolsJsonEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    THREAD_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    RECORD_JSON_FIELD_NUMBER: _ClassVar[int]
    RECORDING_JSON_FIELD_NUMBER: _ClassVar[int]
    TOOLS_JSON_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    thread_id: str
    turn: Turn
    record_json: bytes
    recording_json: bytes
    tools_json: _containers.ScalarMap[str, bytes]
    def __init__(self, workspace_id: _Optional[str] = ..., thread_id: _Optional[str] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., record_json: _Optional[bytes] = ..., recording_json: _Optional[bytes] = ..., tools_json: _Optional[_Mapping[str, bytes]] = ...) -> None: ...
