#pragma once

#include "app/host/commandline.h"
#include "core/base/json.h"

namespace CLI {
class Option;
}

/// Kinds of option that CLI11 lacks.
namespace es::cli {

CLI::Option *addText(CLI::App &command, const std::string &name, QString &target, const std::string &help);
/// A flag that may be repeated, with one value each time.
CLI::Option *addTexts(CLI::App &command, const std::string &name, QStringList &target,
                      const std::string &help);

enum class ParameterKind { Text, Integer, Number, Object };

/// A flag that sets `key` in `parameters`, which must outlive the parsing.
CLI::Option *addParameter(CLI::App &command, const std::string &flag, Json &parameters,
                          const std::string &key, ParameterKind kind, const std::string &help);

/// Adds --query, whose values parseQuery() reads.
void addQuery(CLI::App &command, std::vector<std::string> &parameters);
Result<Json> parseQuery(const std::vector<std::string> &parameters);

Result<Json> parseObject(std::string_view text, const QString &place, ErrorCode code);

void addShowRewards(CLI::App &command, Json &parameters);

} // namespace es::cli
