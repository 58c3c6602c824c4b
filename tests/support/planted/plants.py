"""Every planted fault, by the level that must find it."""

from support.planted.runtime_plants import RUNTIME_PLANTS
from support.planted.semantic_plants import SEMANTIC_PLANTS
from support.planted.static_plants import STATIC_PLANTS

PLANTS = {"static": STATIC_PLANTS, "runtime": RUNTIME_PLANTS, "semantic": SEMANTIC_PLANTS}
