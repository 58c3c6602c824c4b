"""Every planted fault, by the level that must find it."""

from check.runtime_plants import RUNTIME_PLANTS
from check.semantic_plants import SEMANTIC_PLANTS
from check.static_plants import STATIC_PLANTS

PLANTS = {"static": STATIC_PLANTS, "runtime": RUNTIME_PLANTS, "semantic": SEMANTIC_PLANTS}
