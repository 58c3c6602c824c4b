import sys

# OpenEnv does without its web page if this import fails, and then starts in half the time.
sys.modules.setdefault("gradio", None)
