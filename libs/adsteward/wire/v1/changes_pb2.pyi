from adsteward.wire.v1 import envelope_pb2 as _envelope_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Result(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESULT_UNSPECIFIED: _ClassVar[Result]
    RESULT_EXECUTED: _ClassVar[Result]
    RESULT_FAILED: _ClassVar[Result]
    RESULT_UNKNOWN: _ClassVar[Result]
    RESULT_PARTIAL: _ClassVar[Result]
RESULT_UNSPECIFIED: Result
RESULT_EXECUTED: Result
RESULT_FAILED: Result
RESULT_UNKNOWN: Result
RESULT_PARTIAL: Result

class ChangeProposed(_message.Message):
    __slots__ = ("workspace_id", "approval_id")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    approval_id: str
    def __init__(self, workspace_id: _Optional[str] = ..., approval_id: _Optional[str] = ...) -> None: ...

class ChangeApproved(_message.Message):
    __slots__ = ("workspace_id", "approval_id")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    approval_id: str
    def __init__(self, workspace_id: _Optional[str] = ..., approval_id: _Optional[str] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("result", "report")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    result: Result
    report: _envelope_pb2.Text
    def __init__(self, result: _Optional[_Union[Result, str]] = ..., report: _Optional[_Union[_envelope_pb2.Text, _Mapping]] = ...) -> None: ...

class ChangeExecuted(_message.Message):
    __slots__ = ("workspace_id", "approval_id", "result", "report", "outcomes")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    approval_id: str
    result: Result
    report: _envelope_pb2.Text
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    def __init__(self, workspace_id: _Optional[str] = ..., approval_id: _Optional[str] = ..., result: _Optional[_Union[Result, str]] = ..., report: _Optional[_Union[_envelope_pb2.Text, _Mapping]] = ..., outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ...) -> None: ...

class ApprovalClosed(_message.Message):
    __slots__ = ("workspace_id", "approval_id")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    approval_id: str
    def __init__(self, workspace_id: _Optional[str] = ..., approval_id: _Optional[str] = ...) -> None: ...

class ProposeChanges(_message.Message):
    __slots__ = ("workspace_id", "actor", "key", "changes_json", "note", "language", "mandate_id", "valid_until_seconds", "through_mcp")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    CHANGES_JSON_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    MANDATE_ID_FIELD_NUMBER: _ClassVar[int]
    VALID_UNTIL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    THROUGH_MCP_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    actor: str
    key: str
    changes_json: str
    note: str
    language: str
    mandate_id: str
    valid_until_seconds: int
    through_mcp: bool
    def __init__(self, workspace_id: _Optional[str] = ..., actor: _Optional[str] = ..., key: _Optional[str] = ..., changes_json: _Optional[str] = ..., note: _Optional[str] = ..., language: _Optional[str] = ..., mandate_id: _Optional[str] = ..., valid_until_seconds: _Optional[int] = ..., through_mcp: _Optional[bool] = ...) -> None: ...

class WithdrawChanges(_message.Message):
    __slots__ = ("workspace_id", "actor", "approval_id", "campaign_ids", "reason")
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    CAMPAIGN_IDS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    actor: str
    approval_id: str
    campaign_ids: _containers.RepeatedScalarFieldContainer[str]
    reason: _envelope_pb2.Text
    def __init__(self, workspace_id: _Optional[str] = ..., actor: _Optional[str] = ..., approval_id: _Optional[str] = ..., campaign_ids: _Optional[_Iterable[str]] = ..., reason: _Optional[_Union[_envelope_pb2.Text, _Mapping]] = ...) -> None: ...

class ProposalAnswered(_message.Message):
    __slots__ = ("workspace_id", "key", "approval_id", "refusals", "carried_over")
    class RefusalsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: _envelope_pb2.Text
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[_envelope_pb2.Text, _Mapping]] = ...) -> None: ...
    WORKSPACE_ID_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    CARRIED_OVER_FIELD_NUMBER: _ClassVar[int]
    workspace_id: str
    key: str
    approval_id: str
    refusals: _containers.MessageMap[int, _envelope_pb2.Text]
    carried_over: _containers.RepeatedCompositeFieldContainer[CarriedOver]
    def __init__(self, workspace_id: _Optional[str] = ..., key: _Optional[str] = ..., approval_id: _Optional[str] = ..., refusals: _Optional[_Mapping[int, _envelope_pb2.Text]] = ..., carried_over: _Optional[_Iterable[_Union[CarriedOver, _Mapping]]] = ...) -> None: ...

class CarriedOver(_message.Message):
    __slots__ = ("from_approval_id", "to_approval_id", "campaign_ids")
    FROM_APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    TO_APPROVAL_ID_FIELD_NUMBER: _ClassVar[int]
    CAMPAIGN_IDS_FIELD_NUMBER: _ClassVar[int]
    from_approval_id: str
    to_approval_id: str
    campaign_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, from_approval_id: _Optional[str] = ..., to_approval_id: _Optional[str] = ..., campaign_ids: _Optional[_Iterable[str]] = ...) -> None: ...
