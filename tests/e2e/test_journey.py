import sys

from support.engine import BUILD_PATIENCE, docker
from support.programs import BIN, envctl, replies, run, succeeded


def test_the_window_ships_an_image_that_plays_when_pulled_back(base_image, registry, unique):
    name = f"maze_{unique}"
    parts = {
        "TEST_BASE_IMAGE": base_image,
        "TEST_REGISTRY": registry,
        "TEST_PROJECT": name,
        "TEST_PYTHON": sys.executable,
    }
    # Qt Test would otherwise end any function after five minutes.
    parts["QTEST_FUNCTION_TIMEOUT"] = str(BUILD_PATIENCE * 1000)
    assert " 0 failed, 0 skipped" in succeeded(
        run(BIN / "journey_tests", "JourneyTest", env=parts, timeout=BUILD_PATIENCE)
    )

    docker("rmi", "--no-prune", f"openenv-{name}", f"{registry}/{name}")
    played = envctl("play", f"docker:{registry}/{name}", "--action", '{"action": "DOWN"}')
    assert [reply["observation"]["x"] for reply in replies(played)] == [0, 1]
    assert "Pulling from" in played.stderr
