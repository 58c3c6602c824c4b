#pragma once

#include <array>

namespace es::openapp {

enum class Theme { Light, Dark, Contrast };
enum class Language { English, German, Chinese };
enum class Layout { Standard, Sidebar, Compact };

constexpr auto choices(Theme /*unused*/)
{
    return std::array{"light", "dark", "contrast"};
}

constexpr auto choices(Language /*unused*/)
{
    return std::array{"en", "de", "zh"};
}

constexpr auto choices(Layout /*unused*/)
{
    return std::array{"standard", "sidebar", "compact"};
}

/// How the apps look. It never changes their data.
struct AppsConfig
{
    Theme theme = Theme::Light;
    Language language = Language::English;
    Layout layout = Layout::Standard;
};

} // namespace es::openapp
