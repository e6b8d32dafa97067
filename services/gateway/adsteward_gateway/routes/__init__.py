"""The gateway's own calls."""

from adsteward_gateway.routes import agent, codes, dead_letters, session, status, team

ROUTERS = [agent.router, session.router, codes.router, team.router, status.router, dead_letters.router]
