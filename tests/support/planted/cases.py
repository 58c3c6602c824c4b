import pytest


def first_of_each_check(plants):
    """Marks for each plant: a check's first plant runs by default, and its others with --full."""
    checks = [plant.check for plant in plants]
    return [[] if checks.index(check) == place else [pytest.mark.full] for place, check in enumerate(checks)]
