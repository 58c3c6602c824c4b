"""Starts a Python project for EnvStudio. See envstudio_launcher/__init__.py."""

import sys

from envstudio_launcher.supervisor import main

if __name__ == "__main__":
    del sys.path[0]
    main()
