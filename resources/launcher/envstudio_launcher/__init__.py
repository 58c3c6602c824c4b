"""Runs a project's ASGI app, and runs it again quickly after a save. Needs Python 3.9 and uvicorn.

    supervisor    holds the port, takes orders, and ends every process below it
      warm        has imported the libraries, and never a file of the project
      worker      forked from warm: imports the project and serves it

Orders arrive on standard input and events leave on standard output, as one JSON object a line. The end of
the input ends everything. Whatever the project prints goes to standard error.

    first line  host, port, any_port, origins, token, keeps_warm, is_operated, logs_json, drain_seconds
    start       id, root, paths, targets. With `spare`, beside the running server and on another port.
                With `reason`, it only answers every request with that. `exposed` may name a folder that
                must not be written to, followed by the folders in it that may
    stop        id
    drain       id. Needs is_operated, and leads to drained
    locate      id. Leads to a problem with the line that the project's code is at

    listening   python: its version
    refused     message: the port cannot be had
    ready       id, port, target
    failed      id, problem: it did not start, or has ended
    problem     id, problem: it goes on
    drained     its sessions have ended, or had their time
    file        path, written: a file of the user's that it has opened

A problem has a message, file, line, traceback, and `missing`, the name of a library that is not installed.
"""
