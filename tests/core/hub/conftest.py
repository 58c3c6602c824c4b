from support.hubapi import api  # noqa: F401
