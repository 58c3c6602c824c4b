// The ABI is used directly here, since the SDK's typed fields cannot hold another server's app_state.

#include "openapp.h"

#include "description.h"
#include "webepisode.h"

#include "core/base/text.h"
#include "envs/openapp/browser/faults.h"

namespace es::openapp {
namespace {

/// What all sessions have in common.
class Shared
{
public:
    explicit Shared(Settings settings) : m_settings(std::move(settings)) {}

    const Settings &settings() const { return m_settings; }

    std::shared_ptr<Browser> browser() const
    {
        std::shared_ptr<Browser> running = Browser::shared(m_settings.headless);
        const std::scoped_lock lock(m_mutex);
        m_warm = running;
        return running;
    }

private:
    Settings m_settings;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<Browser> m_warm;
};

struct Instance
{
    const Shared &shared;
    std::unique_ptr<WebEpisode> episode = {};
};

/// A part of a call's input, which the schema has checked. It may be absent.
struct Given
{
    const es_host *host;
    const es_value *value;

    Given operator[](std::string_view key) const
    {
        return {host, value ? host->member(value, {key.data(), key.size()}) : nullptr};
    }

    explicit operator bool() const { return value && !host->is_null(value); }
    bool isTrue() const { return value && host->read_boolean(value); }

    QString text() const
    {
        const es_text text = host->read_text(value);
        return toQString(std::string_view(text.data, text.size));
    }

    template<typename Choice>
    void readChoice(Choice &choice) const
    {
        const auto names = choices(choice);
        if (*this)
            choice = static_cast<Choice>(std::find(names.begin(), names.end(), text()) - names.begin());
    }
};

void write(const es_host &host, es_sink *sink, const Json &value)
{
    const auto lent = [](const std::string &text) { return es_text{text.data(), text.size()}; };
    if (value.is_object()) {
        host.begin_map(sink);
        for (const auto &[key, item] : value.get_ref<const Json::object_t &>()) {
            host.write_key(sink, lent(key));
            write(host, sink, item);
        }
        host.end_map(sink);
    } else if (value.is_array()) {
        host.begin_list(sink);
        for (const Json &item : value)
            write(host, sink, item);
        host.end_list(sink);
    } else if (value.is_string()) {
        host.write_text(sink, lent(value.get_ref<const std::string &>()));
    } else if (value.is_number_integer()) {
        host.write_integer(sink, value.get<std::int64_t>());
    } else if (value.is_number()) {
        host.write_number(sink, value.get<double>());
    } else if (value.is_boolean()) {
        host.write_boolean(sink, value.get<bool>());
    } else {
        host.write_null(sink);
    }
}

int answerWith(es_call *call, const std::function<Outcome()> &work)
{
    try {
        const Outcome outcome = work();
        write(*call->host, call->output, outcome.observation);
        write(*call->host, call->metadata, outcome.metadata);
        call->reward = outcome.reward;
        call->has_reward = 1;
        call->done = outcome.done;
        return 1;
    } catch (const std::exception &exception) {
        write(*call->host, call->error, exception.what());
        return 0;
    }
}

EpisodeSettings chosenBy(const Given &arguments, const Settings &settings)
{
    // Ignoring these would look like success, and taking them would let any client aim the browser.
    for (const char *name : {"openapps_url", "allowed_origins"}) {
        if (arguments[name])
            throw Fault(compose("%1 is a setting of the server, and cannot be given to a reset.", name));
    }
    if (arguments["headless"] && arguments["headless"].isTrue() != settings.headless)
        throw Fault("headless is a setting of the server, and cannot be changed by a reset.");

    EpisodeSettings chosen = settings.episode;
    if (const Given task = arguments["task_name"]; task.value)
        chosen.taskName = task.text();
    if (const Given steps = arguments["max_steps"];
        steps && !steps.host->read_integer(steps.value, &chosen.maxSteps))
        throw Fault("max_steps does not fit in 64 bits.");
    if (arguments["screenshot"])
        chosen.screenshot = arguments["screenshot"].isTrue();
    arguments["apps_config"]["theme"].readChoice(chosen.appsConfig.theme);
    arguments["apps_config"]["language"].readChoice(chosen.appsConfig.language);
    arguments["apps_config"]["layout"].readChoice(chosen.appsConfig.layout);
    return chosen;
}

std::unique_ptr<WebEpisode> beginEpisode(const Shared &shared, const EpisodeSettings &chosen,
                                         std::uint64_t seed)
{
    const std::shared_ptr<Browser> browser = shared.browser();
    try {
        return std::make_unique<WebEpisode>(browser, shared.settings(), chosen, seed);
    } catch (const BrowserFault &) {
        // It may have crashed or hung while nobody was looking.
        browser->retireIfHung();
        return std::make_unique<WebEpisode>(shared.browser(), shared.settings(), chosen, seed);
    }
}

int resetInstance(void *untyped, es_call *call)
{
    return answerWith(call, [&] {
        Instance &instance = *static_cast<Instance *>(untyped);
        const EpisodeSettings chosen = chosenBy({call->host, call->input}, instance.shared.settings());
        instance.episode = beginEpisode(instance.shared, chosen, call->seed);
        return instance.episode->opening();
    });
}

int stepInstance(void *instance, es_call *call)
{
    return answerWith(call, [&] {
        const Given given{call->host, call->input};
        WebAction action{.type = given["action_type"].text(),
                         .asksForPicture = given["metadata"]["screenshot"].isTrue()};
        for (const char *name : {"bid", "text", "value", "url", "direction"}) {
            if (given[name])
                action.fields.insert(name, given[name].text());
        }
        return static_cast<Instance *>(instance)->episode->step(action);
    });
}

} // namespace

Hosted host(Settings settings)
{
    const auto shared = std::make_shared<const Shared>(std::move(settings));
    const es_environment table{
        .abi_version = ENVSTUDIO_ABI_VERSION,
        .data = shared.get(),
        .describe =
            [](es_call *call) {
                write(*call->host, call->output, describe({}));
                return 1;
            },
        .create =
            [](const void *data, void **instance, es_call * /*call*/) {
                *instance = new Instance{*static_cast<const Shared *>(data)};
                return 1;
            },
        .destroy = [](void *instance) { delete static_cast<Instance *>(instance); },
        .reset = resetInstance,
        .step = stepInstance,
        .call_tool = nullptr,
        .state =
            [](void *instance, es_call *call) {
                write(*call->host, call->output, static_cast<Instance *>(instance)->episode->state());
                return 1;
            },
    };
    return {table, shared, describe(shared->settings())};
}

} // namespace es::openapp
