"""Serves the Gymnasium environment that GYMNASIUM_SOURCE names."""

import json
import os

from gymnasium_bridge import create_gymnasium_app

SOURCE = os.environ["GYMNASIUM_SOURCE"]

app = create_gymnasium_app(SOURCE, json.loads(os.environ.get("GYMNASIUM_KWARGS", "{}")), SOURCE)
