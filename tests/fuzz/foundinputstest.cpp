#include "tests/support/testing.h"

#include "targets.h"

namespace es::testing {

/// The fuzzers' seeds, and every input with which they once found a fault.
class FoundInputsTest : public QObject
{
    Q_OBJECT

    static inline const QString folder = TESTS_DIR "/fuzz/inputs/";

private slots:
    void everyTargetHasSome()
    {
        for (const auto &[name, exercise] : fuzz::targets())
            QVERIFY2(!filesBelow(folder + toQString(name)).isEmpty(), name.c_str());
    }

    void breaksNoPromise_data()
    {
        QTest::addColumn<QString>("path");
        for (const QString &path : filesBelow(folder))
            QTest::newRow(qPrintable(path)) << path;
    }

    void breaksNoPromise()
    {
        QFETCH(QString, path);
        const fuzz::Exercise exercise = fuzz::targets().at(path.section('/', 0, 0).toStdString());
        QVERIFY_THROWS_NO_EXCEPTION(exercise(readFile(folder + path).value().toStdString()));
    }
};

REGISTER_TEST(FoundInputsTest);

} // namespace es::testing

#include "foundinputstest.moc"
