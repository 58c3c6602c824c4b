"""Who there is, and what each may do."""

import random
import string
from dataclasses import dataclass


@dataclass(frozen=True)
class Account:
    name: str
    role: str = "write"
    pays: bool = True
    organisations: tuple = ()

    def owns(self, repo_id):
        return repo_id.partition("/")[0] in (self.name, *self.organisations)


ACCOUNTS = {
    "tester": Account("tester", organisations=("test-org",)),
    "reader": Account("tester", role="read", organisations=("test-org",)),
    "unpaid": Account("unpaid", pays=False),
    "stranger": Account("stranger"),
}


def new_token():
    return "hf_" + "".join(random.SystemRandom().choices(string.ascii_letters, k=34))


def account_of(tokens, authorization):
    return next((ACCOUNTS[key] for key, token in tokens.items() if authorization == f"Bearer {token}"), None)
