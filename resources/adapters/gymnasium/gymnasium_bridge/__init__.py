"""Serves a Gymnasium environment through OpenEnv. Rewards and endings are the library's own."""

from .environment import create_gymnasium_app

__all__ = ["create_gymnasium_app"]
