#include "renderer.h"

#include "assets.h"

#include "core/base/text.h"

#include <QCryptographicHash>

#include <kainjow/mustache.hpp>

namespace es::openapp {
namespace {

namespace mustache = kainjow::mustache;

template<typename Choice>
std::string choiceName(Choice choice)
{
    return choices(choice).at(static_cast<std::size_t>(choice));
}

const std::string &assetText(const std::string &path)
{
    return assetTexts().at(path);
}

mustache::data templateData(const Json &value)
{
    if (value.is_object()) {
        mustache::data object;
        for (const auto &[key, member] : value.items())
            object[key] = templateData(member);
        return object;
    }
    if (value.is_array()) {
        mustache::data list(mustache::data::type::list);
        for (const Json &element : value)
            list.push_back(templateData(element));
        return list;
    }
    if (value.is_number())
        return {value.dump()};
    if (value.is_string() && !isEmptyText(value))
        return {stringOf(value)};
    return {value.is_boolean() && value.get<bool>()};
}

/// A template includes a text of the context as a partial.
mustache::data partialsIn(const std::string &language)
{
    mustache::data partials;
    for (const auto &[key, phrase] : assetJson("languages/" + language).items())
        partials.set("t." + key, stringOf(phrase));
    for (const auto &[name, path] : assetJson("data/icons").items()) {
        partials.set("i." + name, R"(<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=")"
                                      + stringOf(path) + R"("/></svg>)");
    }
    const std::string folder = "parts/";
    for (const auto &[path, text] : assetTexts()) {
        if (path.starts_with(folder))
            partials.set(path.substr(folder.size(), path.rfind('.') - folder.size()), text);
    }
    return partials;
}

const mustache::data &sharedPartials(Language language)
{
    static const auto byLanguage = mapped<std::vector<mustache::data>>(choices(Language()), partialsIn);
    return byLanguage.at(static_cast<std::size_t>(language));
}

/// What "parts/document.html" needs around a page.
mustache::data frameOf(const AppPage &page, const std::string &section, const AppsConfig &config)
{
    const Json &phrases = assetJson("languages/" + choiceName(config.language));
    mustache::data frame;
    frame.set("language", choiceName(config.language));
    frame.set("theme", choiceName(config.theme));
    frame.set("layout", choiceName(config.layout));
    frame.set(choiceName(config.layout), true);
    frame.set("section", section);
    frame.set("in", mustache::data(section, true));
    frame.set("sectionName", stringOf(phrases.at(section)));
    frame.set("content", assetText("pages/" + page.name + ".html"));
    frame.set("style", assetText("styles/theme-" + choiceName(config.theme) + ".css")
                           + assetText("styles/base.css")
                           + assetText("styles/layout-" + choiceName(config.layout) + ".css")
                           + assetText("styles/" + section + ".css"));
    frame.set("script", assetText("inplace.js"));
    // For a phrase that a value chooses: {{#say}}month{{month}}{{/say}}.
    frame.set("say", mustache::lambda2([&phrases](const std::string &key, const mustache::renderer &render) {
                  return render(stringOf(phrases.at(render(key))));
              }));
    if (const std::optional<Alert> &alert = page.alert) {
        frame["alert"] =
            templateData({{"phrase", alert->phrase}, {"field", alert->field}, {"limit", alert->limit}});
    }
    return frame;
}

} // namespace

QByteArray renderPage(const AppPage &page, const std::string &section, const AppsConfig &config)
{
    const mustache::data frame = frameOf(page, section, config);
    const mustache::data view = templateData(page.view);
    mustache::context<std::string> context(&sharedPartials(config.language));
    context.push(&frame);
    context.push(&view);
    // Rendering may write to a parsed template, so threads share only the texts.
    return QByteArray::fromStdString(mustache::mustache(assetText("parts/document.html")).render(context));
}

const QByteArray &contentSecurityPolicy()
{
    static const QByteArray policy =
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; "
        "script-src 'sha256-"
        + QCryptographicHash::hash(QByteArray::fromStdString(assetText("inplace.js")),
                                   QCryptographicHash::Sha256)
              .toBase64()
        + "'";
    return policy;
}

} // namespace es::openapp
