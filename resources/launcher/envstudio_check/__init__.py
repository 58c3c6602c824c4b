"""The parts of Check that need Python. Each is run as a script, and writes its answer to a file as JSON.

survey.py   REQUEST ANSWER   parses the project's files, and runs none of them
client.py   REQUEST ANSWER   plays an episode through the project's typed client
"""
