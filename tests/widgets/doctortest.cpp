#include "tests/support/desktop.h"

namespace es::testing {

class DoctorTest : public QObject
{
    Q_OBJECT

private slots:
    void homeSaysWhatIsLackingAndNoticesTheFix()
    {
        const QTemporaryDir folder;
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", folder.path().toUtf8());
        Desktop desktop(folder.path());
        WAIT_UNTIL(!desktop.column("This machine", 1).contains("…"));
        QCOMPARE(desktop.column("This machine"),
                 QStringList({"Docker", "Python", "uv", "C++ compiler", "Chromium", "Hub sign-in"}));
        QCOMPARE(desktop.column("This machine", 1)[3], "not ready");
        VERIFY_CONTAINS(desktop.read("Advice"), "apt install docker.io");
        desktop.clickRow("This machine", 3);
        VERIFY_CONTAINS(desktop.read("Advice"),
                        "Needed for C++ projects. On Debian, run: sudo apt install g++");

        qputenv("PATH", path);
        desktop.click("Check again");
        WAIT_UNTIL(desktop.column("This machine", 1)[3].contains("CMake"));
        QVERIFY(!desktop.read("Advice").contains("apt install"));

        QVERIFY(!desktop.find("Sign in to the Hub…"));
        WAIT_FOR_EQUAL(desktop.column("This machine", 1)[5], "not ready");
        desktop.clickRow("This machine", 5);
        desktop.click("Sign in to the Hub…");
        WAIT_UNTIL(QApplication::activeModalWidget());
    }
};

REGISTER_TEST(DoctorTest);

} // namespace es::testing

#include "doctortest.moc"
