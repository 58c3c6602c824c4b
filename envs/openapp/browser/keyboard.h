#pragma once

#include "page.h"

namespace es::openapp {

/// Characters that stand for keys. Those from U+E000 on have WebDriver's meanings.
namespace key {
inline constexpr char16_t enter = '\n';
inline constexpr char16_t backspace = '\b';
inline constexpr char16_t home = 0xE011;
inline constexpr char16_t up = 0xE013;
inline constexpr char16_t down = 0xE015;
} // namespace key

/// Presses and releases a key for each character, and returns when the page has had them all.
void typeKeys(const Page &page, const QString &keys);

} // namespace es::openapp
