// The twin of Quiz in reference.py.

#include <envstudio/sdk.h>

namespace {

using envstudio::NoFields;
using envstudio::Random;
using envstudio::Step;

struct Sum
{
    std::string id;
    std::string question;
    int answer = 0;

    void declare(auto &field)
    {
        field("id", id);
        field("question", question);
    }
};

struct Asked
{
    std::string question;

    void declare(auto &field) { field("question", question); }
};

struct Reply
{
    int answer = 0;

    void declare(auto &field) { field("answer", answer); }
};

class Quiz
{
public:
    static constexpr envstudio::Info info{.name = "quiz"};

    static std::vector<envstudio::Split<Sum>> tasks()
    {
        return {{"train", {{"a", "1 + 1", 2}, {"b", "2 + 2", 4}, {"c", "1 + 3", 4}}},
                {"dev", {{"d", "é", 4}}}};
    }

    Step<Asked> reset(const NoFields &, const Sum &task, Random &)
    {
        m_task = task;
        return {{task.question}};
    }

    Step<Asked> step(const Reply &reply, Random &) const
    {
        return {{m_task.question}, reply.answer == m_task.answer ? 1.0 : 0.0, true};
    }

    NoFields state() const { return {}; }

private:
    Sum m_task;
};

} // namespace

ENVSTUDIO_PLUGIN(Quiz)
