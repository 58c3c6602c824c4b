#include "tests/support/network.h"

#include "core/server/toolrefusal.h"

namespace es::testing {

class ToolRefusalTest : public QObject
{
    Q_OBJECT

private slots:
    void onlyACallThatReachedNoToolIsRefused_data()
    {
        using enum ToolRefusal;
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("message");
        QTest::addColumn<ToolRefusal>("refusal");
        const auto row = [](const char *type, const char *message, ToolRefusal refusal) {
            QTest::newRow(message) << type << message << refusal;
        };
        row("tool_not_found", "Unknown tool: 'see'", UnknownTool);
        row("", "Unknown tool: 'look'", UnknownTool);
        row("tool_not_found", "Tool not found: see", UnknownTool);
        row("tool_not_found", "Tool 'see' not available in simulation mode", UnknownTool);
        row("invalid_args", "Invalid arguments for 'see': far is missing", InvalidArguments);
        row("execution_error", "2 validation errors for call[see]", InvalidArguments);
        row("invalid_args", "far must be a number", InvalidArguments);
        row("tool_not_found", "Order not found", None);
        row("tool_not_found", "Error calling tool 'use': unknown tool 'hammer'", None);
        row("invalid_args", "Invalid order number", None);
        row("invalid_args", "Error calling tool 'see': len() takes exactly one argument", None);
        row("execution_error", "Error calling tool 'see': 1 validation error for Order", None);
    }

    void onlyACallThatReachedNoToolIsRefused()
    {
        QFETCH(QString, type);
        QFETCH(QString, message);
        QFETCH(ToolRefusal, refusal);
        QCOMPARE(refusalOfToolCall({{"error_type", type.toStdString()}, {"message", message.toStdString()}}),
                 refusal);
    }
};

REGISTER_TEST(ToolRefusalTest);

} // namespace es::testing

#include "toolrefusaltest.moc"
