"""A policy for Number Guessing. Try it with:

envctl eval number_guessing --policy "program:python3 examples/bisect_policy.py"
"""

import json
import sys

low = high = 0

# Each line is a turn that needs an action. Step 0 begins a new episode.
for line in sys.stdin:
    turn = json.loads(line)
    seen = turn["observation"]
    if turn["step"] == 0:
        low, high = seen["min_value"], seen["max_value"]
    elif seen["hint"] == "too_low":
        low = max(low, turn["last_action"]["guess"] + 1)
    else:
        high = min(high, turn["last_action"]["guess"] - 1)
    print(json.dumps({"guess": (low + high) // 2}), flush=True)
