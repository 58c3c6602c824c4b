// SPDX-License-Identifier: MIT
//
// The EnvStudio SDK. An environment is a class with these members:
//
//     static constexpr Info info{.name = "coin", .description = "Call the toss."};
//     Step<Observation> reset(const Arguments &arguments, Random &random);
//     Step<Observation> step(const Action &action, Random &random);
//     State state() const;
//
// A tool environment replaces step() with a list of member functions, each `Result (const Arguments &,
// Random &)`. A tool that gives a reward or ends the episode returns Step<Result>.
//
//     static void tools(auto &tool) { tool("toss", "Tosses the coin.", &Coin::toss); }
//
// An environment with tasks lists them once, and its reset gets the chosen one. Clients can read the fields
// that Task declares, so leave the answer undeclared.
//
//     static std::vector<Split<Task>> tasks();
//     Step<Observation> reset(const Arguments &arguments, const Task &task, Random &random);
//
// The host seeds `random`, counts steps, resets before a first step and answers steps after the end.
// An exception becomes an error reply, and the session goes on.
#pragma once

#include "abi.h"
#include "fields.h"
#include "random.h"
#include "schemas.h"
#include "values.h"

#include <exception>
#include <utility>

namespace envstudio {

struct Info
{
    std::string_view name = {};
    std::string_view description = {};
    std::string_view version = "1.0.0";
    /// Promises that no call takes more than microseconds. Calls then run on the socket's thread, which is
    /// faster, but where a slow one would hold up every session.
    bool shortSteps = false;
    /// The most sessions that can exist at once; 0 leaves it to the server.
    int maxSessions = 0;
};

template<typename Observation, typename Metadata = NoFields>
struct Step
{
    Observation observation = {};
    std::optional<double> reward = {};
    bool done = false;
    Metadata metadata = {};
};

template<typename Task>
struct Split
{
    std::string name = {};
    std::vector<Task> tasks = {};

    void declare(auto &field)
    {
        field("name", name);
        field("tasks", tasks);
    }
};

namespace detail {

template<typename Function>
struct Signature;

template<typename Class, typename Returned, typename Taken>
struct Signature<Returned (Class::*)(const Taken &, Random &)>
{
    using Input = Taken;
    using Output = Returned;
};

template<typename Class, typename Returned, typename Taken>
struct Signature<Returned (Class::*)(const Taken &, Random &) const>
    : Signature<Returned (Class::*)(const Taken &, Random &)>
{};

template<typename Class, typename Returned, typename Taken, typename Task>
struct Signature<Returned (Class::*)(const Taken &, const Task &, Random &)>
    : Signature<Returned (Class::*)(const Taken &, Random &)>
{};

template<typename Environment>
concept HasStep = requires { &Environment::step; };

template<typename Environment>
concept HasTasks = requires { Environment::tasks(); };

struct TaskPlace
{
    std::string split;
    std::size_t index = 0;

    void declare(auto &field)
    {
        field("split", split);
        field("index", index);
    }
};

template<typename Environment, typename Data>
class Adapter
{
public:
    static constexpr es_environment table(const Data *data)
    {
        return {ENVSTUDIO_ABI_VERSION, data, describe, create, destroy, reset, step, callTool, state};
    }

private:
    struct Instance
    {
        Environment environment;
        Random random{0};
    };

    static int guarded(es_call *call, const auto &work)
    {
        try {
            work();
            return 1;
        } catch (const std::exception &exception) {
            Writer(call->host, call->error).text(exception.what());
        } catch (...) {
            Writer(call->host, call->error).text("The environment threw something that is not an exception");
        }
        return 0;
    }

    template<typename Value>
    static void answer(es_call *call, const Value &value)
    {
        Writer(call->host, call->output).write(value);
    }

    template<typename Value, typename Metadata>
    static void answer(es_call *call, const Step<Value, Metadata> &result)
    {
        answer(call, result.observation);
        Writer(call->host, call->metadata).write(result.metadata);
        call->reward = result.reward.value_or(0.0);
        call->has_reward = result.reward.has_value();
        call->done = result.done;
    }

    template<typename Function>
    static void invoke(void *instance, Function function, Random &random, es_call *call, const auto &...task)
    {
        const auto input = Reader(call->host, call->input).read<typename Signature<Function>::Input>();
        answer(call, (static_cast<Instance *>(instance)->environment.*function)(input, task..., random));
    }

    static const auto &splits()
    {
        static const auto all = Environment::tasks();
        return all;
    }

    static const auto &chosenTask(const es_call *call)
    {
        const auto place = Reader(call->host, call->input).read<TaskPlace>();
        std::size_t split = 0;
        while (splits().at(split).name != place.split)
            ++split;
        return splits()[split].tasks.at(place.index);
    }

    template<typename T>
    static void schema(const Writer &out, std::string_view name, Role role)
    {
        out.key(name);
        SchemaWriter(out, role).write<T>();
    }

    static void describeActions(const Writer &out)
    {
        if constexpr (HasStep<Environment>) {
            using Stepping = Signature<decltype(&Environment::step)>;
            schema<typename Stepping::Input>(out, "action", Role::Input);
            schema<decltype(Stepping::Output::observation)>(out, "observation", Role::Output);
        } else {
            auto tool = [&]<typename Function>(std::string_view name, std::string_view about, Function) {
                out.map([&] {
                    out.entry("name", name);
                    out.entry("description", about);
                    schema<typename Signature<Function>::Input>(out, "input_schema", Role::Input);
                });
            };
            out.key("tools");
            out.list([&] { Environment::tools(tool); });
        }
    }

    static int describe(es_call *call)
    {
        using Resetting = Signature<decltype(&Environment::reset)>;
        using State = std::remove_cvref_t<decltype(std::declval<Environment &>().state())>;
        const Writer out(call->host, call->output);
        return guarded(call, [&] {
            out.map([&] {
                out.entry("name", Environment::info.name);
                out.entry("description", Environment::info.description);
                out.entry("version", Environment::info.version);
                out("short_steps", Environment::info.shortSteps);
                out("max_sessions", Environment::info.maxSessions);
                schema<typename Resetting::Input>(out, "reset", Role::ResetArguments);
                schema<decltype(Resetting::Output::observation)>(out, "reset_observation", Role::Output);
                schema<State>(out, "state", Role::Output);
                describeActions(out);
                if constexpr (HasTasks<Environment>)
                    out("splits", splits());
            });
        });
    }

    static int create([[maybe_unused]] const void *data, void **instance, es_call *call)
    {
        return guarded(call, [&] {
            if constexpr (std::is_void_v<Data>)
                *instance = new Instance{Environment()};
            else
                *instance = new Instance{Environment(*static_cast<const Data *>(data))};
        });
    }

    static void destroy(void *instance) { delete static_cast<Instance *>(instance); }

    static int reset(void *instance, es_call *call)
    {
        return guarded(call, [&] {
            // A refused reset must leave the running episode its generator.
            Random seeded(call->seed);
            if constexpr (HasTasks<Environment>)
                invoke(instance, &Environment::reset, seeded, call, chosenTask(call));
            else
                invoke(instance, &Environment::reset, seeded, call);
            static_cast<Instance *>(instance)->random = seeded;
        });
    }

    static int step([[maybe_unused]] void *instance, es_call *call)
    {
        return guarded(call, [&] {
            if constexpr (HasStep<Environment>)
                invoke(instance, &Environment::step, static_cast<Instance *>(instance)->random, call);
        });
    }

    static int callTool([[maybe_unused]] void *instance, [[maybe_unused]] std::size_t index, es_call *call)
    {
        return guarded(call, [&] {
            if constexpr (!HasStep<Environment>) {
                std::size_t position = 0;
                auto tool = [&](std::string_view, std::string_view, auto function) {
                    if (position++ == index)
                        invoke(instance, function, static_cast<Instance *>(instance)->random, call);
                };
                Environment::tools(tool);
            }
        });
    }

    static int state(void *instance, es_call *call)
    {
        return guarded(call, [&] { answer(call, static_cast<Instance *>(instance)->environment.state()); });
    }
};

} // namespace detail

/// The ABI table of an environment that is default-constructed.
template<typename Environment>
constexpr es_environment environmentTable()
{
    return detail::Adapter<Environment, void>::table(nullptr);
}

/// The ABI table of an environment that is constructed from `*data`, which must outlive its sessions.
template<typename Environment, typename Data>
constexpr es_environment environmentTable(const Data *data)
{
    return detail::Adapter<Environment, Data>::table(data);
}

} // namespace envstudio

/// Makes a shared library a plugin that serves `Environment`. Use it once, outside any namespace.
#define ENVSTUDIO_PLUGIN(Environment)                                                                        \
    extern "C" __attribute__((visibility("default"))) const es_environment *envstudio_environment()          \
    {                                                                                                        \
        static constexpr es_environment table = envstudio::environmentTable<Environment>();                  \
        return &table;                                                                                       \
    }
