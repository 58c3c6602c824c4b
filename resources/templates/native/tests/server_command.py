def server_command():
    return ["envctl", "serve"]
