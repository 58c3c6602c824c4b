"""Serves the models of behaviours.py, prints the port, and ends when stdin closes.

Usage: python -m standins.models [KEY]
Malformed requests are then listed on stderr, and make the exit code 1.
"""

import sys

from standins.models import Models

with Models() as models:
    (models.key,) = sys.argv[1:] or (None,)
    print(models.port, flush=True)
    sys.stdin.read()
sys.exit("\n".join(models.violations) or 0)
