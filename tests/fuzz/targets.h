#pragma once

#include <QString>

#include <map>
#include <string>
#include <string_view>

namespace es::fuzz {

/// Takes any bytes. It throws if the code under test does, or breaks a promise.
using Exercise = void (*)(std::string_view input);

/// By the name of each one's folder in `inputs`.
using Targets = std::map<std::string, Exercise>;

/// What a client sends to our server.
Targets requestTargets();
/// What a user writes or stores.
Targets fileTargets();
/// What an environment, a model, a tool or the Hub sends us.
Targets replyTargets();
const Targets &targets();

void require(bool holds, const char *promise);
QByteArray bytesOf(std::string_view input);
QString textFileOf(std::string_view input);
/// Returns the path of a temporary file that holds `input`.
QString storedAs(const char *name, std::string_view input);

} // namespace es::fuzz
