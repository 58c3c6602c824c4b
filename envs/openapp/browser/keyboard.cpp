#include "keyboard.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

struct Key
{
    char32_t character = 0;
    std::string name = {};
    std::string code = {};
    int number = 0;
    /// What it types.
    std::string text = {};
};

Key keyFor(char32_t character)
{
    static const std::vector<Key> named{
        {key::enter, "Enter", "Enter", 13, "\r"},
        {key::backspace, "Backspace", "Backspace", 8},
        {'\t', "Tab", "Tab", 9},
        {0x1b, "Escape", "Escape", 27},
        {0x7f, "Delete", "Delete", 46},
        {' ', " ", "Space", 32, " "},
        {0xE010, "End", "End", 35},
        {key::home, "Home", "Home", 36},
        {0xE012, "ArrowLeft", "ArrowLeft", 37},
        {key::up, "ArrowUp", "ArrowUp", 38},
        {0xE014, "ArrowRight", "ArrowRight", 39},
        {key::down, "ArrowDown", "ArrowDown", 40},
    };
    if (const auto found = std::ranges::find(named, character, &Key::character); found != named.end())
        return *found;
    const std::string text = QString::fromUcs4(&character, 1).toStdString();
    Key plain{.character = character, .name = text, .text = text};
    if (character < 0x80 && QChar::isLetterOrNumber(character)) {
        plain.number = static_cast<int>(QChar::toUpper(character));
        plain.code =
            (QChar::isDigit(character) ? "Digit" : "Key") + std::string(1, static_cast<char>(plain.number));
    }
    return plain;
}

} // namespace

void typeKeys(const Page &page, const QString &keys)
{
    for (const char32_t character : withPlainLineEnds(keys).toUcs4()) {
        const Key pressed = keyFor(character);
        Json event{{"type", pressed.text.empty() ? "rawKeyDown" : "keyDown"},
                   {"key", pressed.name},
                   {"code", pressed.code},
                   {"windowsVirtualKeyCode", pressed.number},
                   {"text", pressed.text}};
        page.send("Input.dispatchKeyEvent", event);
        event["type"] = "keyUp";
        event.erase("text");
        page.send("Input.dispatchKeyEvent", std::move(event)).take();
    }
}

} // namespace es::openapp
