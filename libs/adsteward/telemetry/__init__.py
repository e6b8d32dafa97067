"""Spans and metrics. Each is off unless it is configured, and then every hook returns at once."""
