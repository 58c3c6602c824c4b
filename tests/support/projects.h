#pragma once

#include "testing.h"

#include "core/scaffold/scaffold.h"

namespace es::testing {

/// A hand-written server, which starts far sooner than the framework. It holds one episode for everybody.
/// A step adds `add` to a total, and then runs `run`.
inline constexpr const char *counterApp =
    "import os\n"
    "from fastapi import FastAPI\n"
    "from rules import reward\n"
    "app = FastAPI()\n"
    "@app.post('/reset')\n"
    "def reset():\n"
    "    app.total = 0\n"
    "    return {'observation': {'total': 0, 'word': os.environ.get('WORD')}}\n"
    "@app.post('/step')\n"
    "def step(action: dict):\n"
    "    app.total += action.get('add', 0)\n"
    "    exec(action.get('run', ''))\n"
    "    return {'observation': {'total': app.total}, 'reward': reward(app.total), 'done': False}\n";
inline constexpr const char *counterRules = "def reward(total):\n    return 1.0 if total >= 3 else 0.0\n";

inline QString writeCounterProject(const QString &folder)
{
    for (const auto &[name, text] : {std::pair("/openenv.yaml", "name: counter\n"),
                                     {"/app.py", counterApp},
                                     {"/rules.py", counterRules}})
        std::ignore = writeFile(folder + name, text);
    return folder;
}

inline bool replaceInFile(const QString &path, const QByteArray &before, const QByteArray &after)
{
    QByteArray bytes = readFile(path).value();
    return bytes.contains(before) && writeFile(path, bytes.replace(before, after));
}

} // namespace es::testing
