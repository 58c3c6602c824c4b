import pytest


def first_of_each_check(plants):
    """Marks for each plant: a check's first plant runs by default, and its others with --full."""
    checks = [plant.check for plant in plants]
    return [[] if checks.index(check) == place else [pytest.mark.full] for place, check in enumerate(checks)]


def first_few(names):
    """The first three cases run by default, and the others with --full."""
    return [
        pytest.param(name, marks=[pytest.mark.full] if place >= 3 else []) for place, name in enumerate(names)
    ]
