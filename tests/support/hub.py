"""What surrounds a Space, on loopback: an HTTPS proxy, and another origin's page that frames it."""

import asyncio
import contextlib
import re
import ssl
import threading

from support.programs import free_port, our_server, run, succeeded


class Hub:
    """https://hub.test/FLAGS/PATH frames https://space.test/PATH with those sandbox flags, joined by +."""

    def __init__(self):
        self.port = free_port()
        self.url = f"https://hub.test:{self.port}"
        self.space_host = f"space.test:{self.port}"
        self.backend_port = None

    async def serve(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.IncompleteReadError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            if "\r\nHost: hub.test" in head:
                writer.write(self.framing_page(head.split()[1]))
                await writer.drain()
            else:
                await self.forward(head, reader, writer)

    def framing_page(self, target):
        flags, _, path = target[1:].partition("/")
        body = (
            '<!doctype html><link rel="icon" href="data:,">'
            f'<iframe src="https://{self.space_host}/{path}" sandbox="{flags.replace("+", " ")}"'
            ' width="1200" height="700"></iframe>'
        )
        head = f"Content-Type: text/html\r\nContent-Length: {len(body)}\r\nConnection: close"
        return f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}".encode()

    async def forward(self, head, reader, writer):
        head = re.sub(r"\r\nHost: [^\r]*", f"\r\nHost: 127.0.0.1:{self.backend_port}", head)
        # One request a connection, so that every head passes through here.
        head = head.replace("\r\nConnection: keep-alive", "\r\nConnection: close")
        backend_reader, backend_writer = await asyncio.open_connection("127.0.0.1", self.backend_port)
        backend_writer.write(head.encode())
        await asyncio.gather(pump(reader, backend_writer), pump(backend_reader, writer))


async def pump(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


def self_signed(folder):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=space.test"
    request += " -addext subjectAltName=DNS:space.test,IP:127.0.0.1,IP:127.0.0.2"
    succeeded(run(*request.split(), "-keyout", key, "-out", certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


@contextlib.contextmanager
def space(target, folder):
    """A Hub in front of an envhost that is set up by variables alone, as in a Space."""
    hub = Hub()
    listening, stopping = threading.Event(), threading.Event()
    context = self_signed(folder)

    async def listen():
        try:
            server = await asyncio.start_server(hub.serve, "127.0.0.1", hub.port, ssl=context)
        finally:
            listening.set()
        await asyncio.to_thread(stopping.wait)
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(listen()))
    thread.start()
    try:
        listening.wait()
        with our_server(target, env={"SPACE_HOST": hub.space_host, "ENABLE_WEB_INTERFACE": "true"}) as url:
            hub.backend_port = int(url.rpartition(":")[2])
            yield hub
    finally:
        stopping.set()
        thread.join()
