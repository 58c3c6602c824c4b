#include "testing.h"

#include "app/host/commandline.h"

#include <QTemporaryDir>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

std::vector<es::testing::TestFactory> &es::testing::registeredTests()
{
    static std::vector<TestFactory> tests;
    return tests;
}

// Usage: PROGRAM [TestClass [Qt Test arguments]]
int main(int argc, char **argv)
{
    const QTemporaryDir home;
    qputenv("XDG_CACHE_HOME", home.filePath("cache").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    // No test may reach the real Hub or a provider, or use a real token.
    for (const char *name : {"HF_ENDPOINT", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"})
        qputenv(name, "http://127.0.0.1:9");
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("ENVSTUDIO_TOOLS", QByteArray(TESTS_PYTHON).replace("/bin/python", ""));
    for (const char *name : {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "API_KEY", "HF_TOKEN",
                             "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_HOME"})
        qunsetenv(name);
    const Application application(argc, argv);
    es::cli::silenceQt();
    QStringList arguments = Application::arguments();
    const QString only = arguments.value(1).endsWith("Test") ? arguments.takeAt(1) : QString();

    // Qt Test's own would attach a debugger, which can hang the run, and from the second class on it loops.
    arguments.append("-nocrashhandler");

    int ran = 0;
    int failed = 0;
    for (const es::testing::TestFactory &create : es::testing::registeredTests()) {
        const std::unique_ptr<QObject> test = create();
        if (!only.isEmpty() && !QString(test->metaObject()->className()).endsWith("::" + only))
            continue;
        ++ran;
        failed += QTest::qExec(test.get(), arguments) == 0 ? 0 : 1;
    }
    return ran > 0 && failed == 0 ? 0 : 1;
}
