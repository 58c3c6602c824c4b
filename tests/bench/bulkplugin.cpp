#include <envstudio/sdk.h>

/// Observations of 100 kB that cost nothing to make, so that only the server is timed. It makes no promise of
/// short steps. support/reference.py has its twin.
namespace bulk {

enum class Kind { Small, Numbers, Text };
constexpr auto choices(Kind)
{
    return std::array{"small", "numbers", "text"};
}

struct Action
{
    Kind kind = Kind::Small;

    void declare(auto &field) { field("kind", kind); }
};

struct Observation
{
    std::vector<double> numbers;
    std::string text;

    void declare(auto &field)
    {
        field("numbers", numbers);
        field("text", text);
    }
};

class Bulk
{
public:
    using Step = envstudio::Step<Observation>;
    static constexpr envstudio::Info info{.name = "bulk", .description = "Sends large observations."};

    Step reset(const envstudio::NoFields & /*arguments*/, envstudio::Random & /*random*/) const { return {}; }

    Step step(const Action &action, envstudio::Random & /*random*/) const
    {
        static const Observation all = [] {
            Observation made;
            for (int index = 1; index <= 5200; ++index)
                made.numbers.push_back(index / 5201.0);
            for (int line = 0; line < 1600; ++line)
                made.text += "The caf\u00e9's sign says \"open\", and the agent walks on by it.\n";
            return made;
        }();
        return {{action.kind == Kind::Numbers ? all.numbers : std::vector<double>(),
                 action.kind == Kind::Text ? all.text : std::string()},
                0.0};
    }

    envstudio::NoFields state() const { return {}; }
};

} // namespace bulk

ENVSTUDIO_PLUGIN(bulk::Bulk)
