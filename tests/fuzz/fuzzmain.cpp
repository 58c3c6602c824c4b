#include "targets.h"

#include <QCoreApplication>

#include <cstdint>

namespace {

es::fuzz::Exercise chosenTarget = nullptr;

} // namespace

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
