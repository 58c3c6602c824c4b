#include "echo.h"

#include <envstudio/sdk.h>

namespace es::echo {

using envstudio::NoFields;
using envstudio::Random;

struct Message
{
    std::string message;

    void declare(auto &field) { field("message", message, {.about = "The text to send back"}); }
};

struct MeasuredMessage
{
    std::string message;
    std::int64_t length = 0;

    void declare(auto &field)
    {
        field("message", message);
        field("length", length);
    }
};

class Echo
{
public:
    static constexpr envstudio::Info info{
        .name = "echo",
        .description = "Two MCP tools that send a message back.",
        .shortSteps = true,
    };

    static void tools(auto &tool)
    {
        tool("echo_message", "Returns the message.", &Echo::echoMessage);
        tool("echo_with_length", "Returns the message and its length in Unicode code points.",
             &Echo::echoWithLength);
    }

    envstudio::Step<NoFields> reset(const NoFields & /*arguments*/, Random & /*random*/) const
    {
        return {.reward = 0.0};
    }

    NoFields state() const { return {}; }

private:
    std::string echoMessage(const Message &input, Random & /*random*/) const { return input.message; }

    MeasuredMessage echoWithLength(const Message &input, Random & /*random*/) const
    {
        MeasuredMessage result{input.message};
        for (const char byte : input.message) {
            const bool continuesCodePoint = (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
            result.length += continuesCodePoint ? 0 : 1;
        }
        return result;
    }
};

es_environment table()
{
    return envstudio::environmentTable<Echo>();
}

} // namespace es::echo
