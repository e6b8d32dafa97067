"""A plugin that notes what can't be seen from outside the process."""

import asyncio
import gc
import json
import sys

from adsteward.agent.plugins import Plugin

FILE = "vitals.json"


class Vitals(Plugin):
    async def start(self, runtime):
        draft = runtime.settings.home / f"{FILE}.draft"

        async def note():
            gc.collect()
            counts = {"tasks": len(asyncio.all_tasks()), "Python's blocks": sys.getallocatedblocks()}
            draft.write_text(json.dumps({"redis_url": runtime.settings.redis_url, "counts": counts}))
            draft.replace(draft.with_name(FILE))

        runtime.tasks.every(5, note)
