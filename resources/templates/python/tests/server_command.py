import sys


def server_command():
    return [sys.executable, "-m", "template_name.server.app"]
