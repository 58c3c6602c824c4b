#include "pageactions.h"

#include "captions.h"

#include "core/base/text.h"

#include <QHash>

namespace es {
namespace {

/// What the goal quotes, and its dates.
std::vector<QString> textsInGoal(const QString &goal)
{
    static const QRegularExpression wanted(R"re("([^"]+)"|(\d{4}-\d\d-\d\d))re");
    std::vector<QString> texts;
    for (const QRegularExpressionMatch &match : wanted.globalMatch(goal))
        texts.push_back(match.captured(match.lastCapturedIndex()));
    return texts;
}

std::vector<QString> textsFor(const WebPage &page, int index)
{
    const PageElement &element = page.elements[index];
    if (element.takes == PageElement::Takes::Option) {
        const QStringList options = page.optionsOf(index);
        return {options.begin(), options.end()};
    }
    if (element.role == "spinbutton")
        return {"1"};
    const bool isDate = element.role == "Date";
    std::vector<QString> texts = textsInGoal(page.goal);
    if (isDate)
        std::erase_if(texts, [](const QString &text) { return text.count('-') != 2; });
    if (texts.empty())
        texts.emplace_back(isDate ? "2000-01-01" : "envstudio_check");
    return texts;
}

} // namespace

bool takesPageActions(const Schema &action)
{
    return action.shape().property("action_type") && action.shape().property("bid");
}

std::vector<std::string> pictureFlagsOf(const Json &schemas)
{
    if (!hasMember(member(member(schemas, "observation"), "properties"), "axtree_txt"))
        return {};
    const SchemaDocument reset = SchemaDocument::compileOrOpen(member(schemas, "reset"));
    const Schema *flag = reset.root().property("screenshot");
    if (!flag || flag->shape().types.empty() || !flag->shape().allows(JsonType::Boolean))
        return {};
    return {"screenshot"};
}

Json actionOn(const PageElement &element, const QString &text)
{
    const std::string bid = element.bid.toStdString();
    if (element.takes == PageElement::Takes::Fill)
        return {{"action_type", "fill"}, {"bid", bid}, {"text", text.toStdString()}};
    if (element.takes == PageElement::Takes::Option)
        return {{"action_type", "select_option"}, {"bid", bid}, {"value", text.toStdString()}};
    return {{"action_type", "click"}, {"bid", bid}};
}

Json gotoAction(const QString &url)
{
    return {{"action_type", "goto"}, {"url", url.toStdString()}};
}

Json scrollAction(bool isDown)
{
    return {{"action_type", "scroll"}, {"direction", isDown ? "down" : "up"}};
}

Json keysAction(const QString &keys)
{
    return {{"action_type", "send_keys"}, {"text", keys.toStdString()}};
}

QString pageActionCaption(const Json &action, const Json &before)
{
    constexpr qsizetype longest = 200;
    static const QHash<QString, QString> keyNames{
        {"\n", "Enter"}, {"\t", "Tab"}, {"\b", "Backspace"}, {"\x1b", "Escape"}};
    const QString type = textOf(member(action, "action_type"));
    const auto plain = [&](const char *name) { return shortened(textOf(member(action, name)), longest); };
    if (type == "goto" && !plain("url").isEmpty())
        return type + ' ' + plain("url");
    if (type == "scroll" && !plain("direction").isEmpty())
        return type + ' ' + plain("direction");
    if (type == "send_keys" && !plain("text").isEmpty())
        return type + ' ' + keyNames.value(plain("text"), valueCaption(action["text"]));
    if ((type != "click" && type != "fill" && type != "select_option") || plain("bid").isEmpty())
        return {};

    QString caption = type + ' ' + plain("bid");
    // Only its line is read, since the whole tree may be long.
    if (const auto *tree = member(before, "axtree_txt").get_ptr<const std::string *>()) {
        const std::size_t start = tree->find("\t[" + stringOf(action["bid"]) + "] ");
        const std::string line =
            start == std::string::npos ? "" : tree->substr(start, tree->find('\n', start) - start);
        const WebPage page = WebPage::ofTree({{"axtree_txt", line}});
        for (const PageElement &element : page.elements)
            caption += ' ' + (element.name.isEmpty() ? element.role : element.caption().section(' ', 1));
    }
    const Json &entered = member(action, type == "fill" ? "text" : "value");
    return type == "click" || entered.is_null() ? caption : caption + " ← " + valueCaption(entered);
}

Json madeUpPageAction(const Json &observation, envstudio::Random *random)
{
    constexpr double shareOfScrolls = 0.05;
    const WebPage page = WebPage::ofTree(observation);
    std::vector<int> targets;
    for (int index = 0; index < std::ssize(page.elements); ++index) {
        if (page.elements[index].takes != PageElement::Takes::Nothing)
            targets.push_back(index);
    }
    // A page with nothing on it is a dead end.
    if (targets.empty())
        return gotoAction("/");
    if (random && random->chance(shareOfScrolls))
        return scrollAction(random->chance(0.5));
    const int target = random ? random->pick(targets) : targets.front();
    const std::vector<QString> texts = textsFor(page, target);
    return actionOn(page.elements[target], texts.empty() ? QString()
                                           : random      ? random->pick(texts)
                                                         : texts.front());
}

} // namespace es
