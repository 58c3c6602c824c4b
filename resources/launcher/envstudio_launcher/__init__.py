"""Runs a project's ASGI app, and runs it again quickly after a save. Needs Python 3.9 and uvicorn.

    supervisor    holds the sockets, takes orders, and ends every process below it
      warm        has imported the libraries, and never a file of the project
      workers     forked from warm: each imports the project and serves it

Clients connect to the host, which is EnvStudio's C++ server. It passes HTTP requests to uvicorn in the first
worker, and each WebSocket to any worker over a link of its own: see link.py.

Orders arrive on standard input and events leave on standard output, as one JSON object a line. The end of
the input ends everything. Whatever the project prints goes to standard error.

    first line  workers, keeps_warm, revives: a hosted worker that dies is started again,
                key: the host's, admits_others: programs on this machine may also reach uvicorn directly
    start       id, root, paths, targets. With `spare`, beside the running server and on another port.
                With `reason`, it only answers every request with that. `protection` may name folders that
                must not be written to. `debugger` has debugpy's environment and port, and whether it listens
                there or connects. With `reports_breakpoints`, breakpoint() is an event and no error
    stop        id
    locate      id. Leads to a problem with the line that the project's code is at

    listening   python: its version, port: uvicorn's, links: each worker's abstract Unix socket
    ready       id, port, target, app: see Hosting.description
    failed      id, problem: it did not start, or has ended
    problem     id, problem: it goes on
    breakpoint  id: the project has called breakpoint(), and has gone on
    file        path, written: a file of the user's that it has opened

A problem has a message, file, line, traceback, and `missing`, the name of a library that is not installed.
"""
