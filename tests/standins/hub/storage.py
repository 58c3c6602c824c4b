"""The other host: it takes and serves LFS objects at signed URLs, and must never see a token."""

import functools
import hashlib
import secrets

from standins.hub.messages import LFS_JSON, Reply, Violation, json_reply
from standins.hub.strict import fields, json_body
from standins.hub.wire import BLOCK


class Storage:
    def __init__(self, hub):
        self._hub = hub
        self._grants = {}
        self._folder = hub.new_path()
        self._folder.mkdir()

    def find(self, oid):
        path = self._folder / oid
        return path if path.exists() else None

    def add(self, content):
        path = self._folder / hashlib.sha256(content).hexdigest()
        path.write_bytes(content)
        return path

    def download_url(self, stored):
        return self._sign(f"/cdn/{stored.name}", ("GET", "HEAD"), lambda request: Reply(body=stored))

    def upload_action(self, oid, size):
        if size <= self._hub.multipart_threshold:
            return {"href": self._sign(f"/lfs/{oid}", ("PUT",), functools.partial(self._put, oid, size))}
        chunk, parts, header = self._hub.chunk_size, {}, {}
        starts = range(0, size, chunk)
        for number, start in enumerate(starts, 1):
            put = functools.partial(self._put_part, parts, number, min(chunk, size - start))
            header[str(number)] = self._sign(f"/lfs/{oid}", ("PUT",), put, f"&partNumber={number}")
        complete = functools.partial(self._complete, oid, parts, len(starts))
        # Sorted as text, 10 comes before 2: a client has to sort them as numbers.
        header = {"chunk_size": str(chunk), **dict(sorted(header.items()))}
        return {"href": self._sign(f"/complete_multipart/{oid}", ("POST",), complete), "header": header}

    def handle(self, request):
        if request.path not in self._grants:
            signed = any(path.startswith(request.route + "?") for path in list(self._grants))
            raise Violation("a signed URL was altered" if signed else "unknown route", 403)
        methods, handle = self._grants[request.path]
        if request.method not in methods:
            raise Violation(f"this URL is signed for {methods[0]}", 403)
        if request.method == "PUT":
            if "Transfer-Encoding" in request.headers or "Content-Length" not in request.headers:
                raise Violation("chunked PUT, or no Content-Length", 501)
            if request.media_type not in ("", "application/octet-stream"):
                raise Violation(f"wrong media type {request.media_type!r} for raw bytes")
        return handle(request)

    def _sign(self, route, methods, handle, more=""):
        path = (
            f"{route}?X-Amz-Credential=standin%2Fus-east-1%2Fs3%2Faws4_request"
            f"&response-content-disposition=inline%3B%20filename%2A%3DUTF-8%27%27caf%25C3%25A9+1"
            f"&X-Amz-Signature={secrets.token_hex(16)}%2B%2F~%3D{more}"
        )
        self._grants[path] = methods, handle
        return self._hub.storage_url + path

    def _put(self, oid, size, request):
        if (request.size, request.sha256) != (size, oid):
            raise Violation("the object's size or sha256 is not the one announced")
        # An object appears whole or not at all.
        request.save(path := self._hub.new_path())
        path.replace(self._folder / oid)
        return Reply(headers={"ETag": f'"{oid[:32]}"'})

    def _put_part(self, parts, number, size, request):
        if request.size != size:
            raise Violation(f"part {number} has {request.size} bytes, not {size}")
        request.save(path := self._hub.new_path())
        etag = f'"{request.sha256[:32]}"'
        parts[number] = etag, path
        return Reply(headers={"ETag": etag})

    def _complete(self, oid, parts, count, request):
        body = json_body(request, {"oid": (oid,), "parts": list}, media_type=LFS_JSON)
        listed = [fields(part, {"partNumber": int, "etag": str}) for part in body["parts"]]
        received = [{"partNumber": number, "etag": parts[number][0]} for number in sorted(parts)]
        if listed != received or len(parts) != count:
            raise Violation("the parts or their ETags are not those that were uploaded")
        # A repeat, after a lost reply, finds the work done.
        if not self.find(oid):
            self._join([parts[number][1] for number in sorted(parts)], oid)
        return json_reply({"success": True})

    def _join(self, paths, oid):
        digest, joined = hashlib.sha256(), self._hub.new_path()
        with joined.open("wb") as whole:
            for path in paths:
                with path.open("rb") as part:
                    while block := part.read(BLOCK):
                        digest.update(block)
                        whole.write(block)
        if digest.hexdigest() != oid:
            raise Violation("the object's sha256 is not the one announced")
        joined.replace(self._folder / oid)
        for path in paths:
            path.unlink()
