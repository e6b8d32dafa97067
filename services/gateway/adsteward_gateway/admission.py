"""Which requests a busy gateway still takes. Each kind has its own places, so none crowds out another."""

from adsteward.capacity import Places, overloaded
from adsteward.db.database import Database
from adsteward.text import Text
from adsteward.web import API_PREFIX

MOST_DATABASE_JOBS = 2_000

_PUBLIC = (f"{API_PREFIX}/shops/", "/s/")
_COUNTED = (f"{API_PREFIX}/", "/mcp", "/s/")
_STREAMS = ("/agent", "/events", "/run")
_HEAVY = ("/trial", "/export", "/xlsx", "/alerts/check", "/audit/verification")
_ANALYSES = f"{API_PREFIX}/analysis/"
_DATABASE_JOBS = Text("database queries", "数据库查询")


def is_public(path: str) -> bool:
    return path.startswith(_PUBLIC)


class Admission:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.requests = Places(Text("requests", "请求"), 1_000)
        self.streams = Places(Text("conversations", "对话"), 2_000)
        self.analyses = Places(Text("analyses and exports", "分析和导出任务"), 64)
        self.uploads = Places(Text("uploads", "上传任务"), 64)
        self.visitors_requests = Places(Text("visitors", "访客"), 500)
        self.visitors_streams = Places(Text("visitors", "访客"), 800)
        self.visitors_uploads = Places(Text("uploads", "上传任务"), 64)

    def places_for(self, path: str) -> Places | None:
        """None for health checks and the console's files, which are always served."""
        if not path.startswith(_COUNTED):
            return None
        # Refused here and not in the queue, so that work which has begun can always record its result.
        if self._db.jobs >= MOST_DATABASE_JOBS:
            raise overloaded(_DATABASE_JOBS)
        if is_public(path):
            return self.visitors_streams if path.endswith(_STREAMS) else self.visitors_requests
        if path.endswith(_STREAMS):
            return self.streams
        return self.analyses if path.startswith(_ANALYSES) or path.endswith(_HEAVY) else self.requests
