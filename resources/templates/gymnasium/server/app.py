"""The web app that serves the environment."""

import argparse
import json
import os
import sys
from pathlib import Path

import uvicorn

from template_name.server.gymnasium_bridge import create_gymnasium_app

# An id, or module:Class. A module of your own goes into the folder vendor.
SOURCE = "template-source"
sys.path.append(str(Path(__file__).parents[1] / "vendor"))

app = create_gymnasium_app(SOURCE, json.loads(os.environ.get("GYMNASIUM_KWARGS", "{}")), "template_name")


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves Template Name.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    uvicorn.run(app, host=arguments.host, port=arguments.port)


if __name__ == "__main__":
    main()
