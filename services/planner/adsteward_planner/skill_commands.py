"""A message that starts with `/name` loads that skill."""

import re

from adsteward.agent.events import SkillLoaded
from adsteward.agent.run import Run
from adsteward.runtime import Runtime
from adsteward.text import Text, lines
from adsteward.wire.v1.turns_pb2 import Intent

_COMMAND = re.compile(r"/([A-Za-z0-9-]*)")


def read_skill_command(runtime: Runtime, run: Run, intent: Intent) -> Intent:
    """Returns the intent to go on with. For a skill that nothing can follow, it is a reply that says why not."""
    if not (command := _COMMAND.match(run.record.question)):
        return intent
    name = command[1].lower()
    if name in runtime.skills:
        run.emit(SkillLoaded(name))
        if intent.calls:  # the parser can do this one's work itself
            return intent
        reply, outcome = Text(f"The skill /{name} needs a model.", f"技能 /{name} 需要模型才能运行。"), "declined"
    else:
        catalog = (f"/{skill.name}: {skill.summary.to(run.language)}" for skill in runtime.skills.values())
        heading = Text("These are the skills:", "可用的技能有：")
        reply, outcome = lines([heading, *(Text(entry, entry) for entry in catalog)]), "clarify"
    return Intent(
        name="skill",
        language=intent.language,
        complete=name not in runtime.skills,
        reply=reply.to(run.language),
        outcome=outcome,
    )
