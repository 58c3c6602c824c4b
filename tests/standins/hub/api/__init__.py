"""The Hub's routes. Importing a module registers its own."""

from standins.hub.api import creating, reading, running, uploading

__all__ = ["creating", "reading", "running", "uploading"]
