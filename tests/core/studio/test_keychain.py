import pytest

from support.programs import BIN, run, succeeded

SESSION = """
    printf secret | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    trap 'kill $!' EXIT
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames |
        grep -q org.freedesktop.secrets; do sleep 0.05; done
    "$@"
"""


@pytest.mark.parametrize(
    "test",
    [
        [BIN / "core_tests", "LoopTest", "aSecretOutlastsTheProgramOnlyInAKeychain"],
        [BIN / "desktop_tests", "HubTest", "aSignInOutlastsTheProgramOnlyInAKeychain"],
        pytest.param(
            [
                BIN / "desktop_tests",
                "EvalKeysTest",
                "aKeyOutlastsTheProgramOnlyInAKeychainAndServesBothHarnesses",
            ],
            marks=pytest.mark.full,
        ),
    ],
)
def test_secrets_come_back_from_a_real_keychain(tmp_path, test):
    variables = {
        "TEST_KEYCHAIN": "1",
        **dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"], str(tmp_path)),
    }
    assert "3 passed" in succeeded(run("dbus-run-session", "sh", "-c", SESSION, "sh", *test, env=variables))
