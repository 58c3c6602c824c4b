"""What an interceptor can return. With `after`, the request is carried out before the fault."""

from dataclasses import dataclass, field

from standins.hub.messages import Reply

RATE_LIMIT = {"RateLimit": '"api";r=0;t=0', "RateLimit-Policy": '"fixed window";"api";q=1000;w=300'}


@dataclass
class Status:
    status: int
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    after: bool = False

    def strike(self, connection):
        # RateLimit outranks Retry-After, so it would hide the one that a test asked for.
        timed = {"ratelimit", "retry-after"} & {name.lower() for name in self.headers}
        usual = RATE_LIMIT if self.status == 429 and not timed else {}
        body = self.body.encode() if isinstance(self.body, str) else self.body
        return Reply(self.status, usual | self.headers, body)


@dataclass
class Cut:
    after: bool = False

    def strike(self, connection):
        return None


@dataclass
class Hang:
    after: bool = False

    def strike(self, connection):
        connection.is_gone()


@dataclass
class Redirect:
    url: str
    status: int = 307
    after: bool = False

    def strike(self, connection):
        return Reply(self.status, {"Location": self.url})
