#include "targets.h"

#include <QCoreApplication>

#include <array>
#include <cctype>
#include <cstdint>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t room);

namespace {

es::fuzz::Exercise chosenTarget = nullptr;

constexpr std::array oddValues{"null",
                               "true",
                               "0",
                               "-1",
                               "0.5",
                               "1e308",
                               "-1e308",
                               "1e-320",
                               "2147483648",
                               "9223372036854775807",
                               "-9223372036854775808",
                               "18446744073709551615",
                               "\"\"",
                               "\"a\"",
                               "\"/\"",
                               "[]",
                               "{}",
                               "[null]",
                               "[[1]]",
                               "{\"a\":{}}",
                               ".nan",
                               ".inf",
                               "*v",
                               "&v",
                               "? a",
                               "|"};

/// The first word, quoted text or bracketed group from `start` on.
std::string_view valueFrom(std::string_view text, std::size_t start)
{
    const auto isInWord = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '-' || byte == '.';
    };
    start = std::min(text.find_first_not_of(' ', text.find_first_of(":,[\n", start) + 1), text.size());
    std::size_t end = start;
    int depth = 0;
    bool isQuoted = false;
    while (end < text.size() && (end == start || depth > 0 || isQuoted || isInWord(text[end]))) {
        const char byte = text[end++];
        isQuoted = isQuoted != (byte == '"');
        depth += isQuoted ? 0 : byte == '{' || byte == '[' ? 1 : byte == '}' || byte == ']' ? -1 : 0;
    }
    return text.substr(start, end - start);
}

} // namespace

// Changing bytes mostly breaks the syntax. So every other time a whole value is replaced, which gets past the
// parser to the code that trusts its type or range.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size, std::size_t room,
                                               unsigned seed)
{
    std::mt19937 chance(seed);
    if (size == 0 || chance() % 2 == 0)
        return LLVMFuzzerMutate(data, size, room);
    const std::string_view text(reinterpret_cast<const char *>(data), size);
    const std::string_view old = valueFrom(text, chance() % size);
    const std::string_view other =
        chance() % 4 == 0 ? valueFrom(text, chance() % size) : oddValues[chance() % oddValues.size()];
    const std::string changed = std::string(text).replace(old.begin() - text.begin(), old.size(), other);
    return changed.copy(reinterpret_cast<char *>(data), room);
}

// libFuzzer has the command line, so FUZZ_TARGET names the target.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static const QCoreApplication application(*argc, *argv);
    chosenTarget = es::fuzz::targets().at(qgetenv("FUZZ_TARGET").toStdString());
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &) {});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    chosenTarget({reinterpret_cast<const char *>(data), size});
    return 0;
}
