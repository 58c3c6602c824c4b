from template_name import TemplateNameAction, TemplateNameEnv

ONE = TemplateNameAction(take=1)


def play(env, seed):
    results = [env.reset(seed=seed)]
    while not results[-1].done:
        results.append(env.step(ONE))
    return [result.observation for result in results]


def test_the_seed_decides_the_game(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        assert play(env, 1) == play(env, 1) != play(env, 2)


def test_only_the_last_move_is_rewarded(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        *before, last = play(env, 1)
        assert {observation.reward for observation in before} == {0.0}
        assert (last.reward > 0) == (env.state().winner == "agent")


def test_sessions_do_not_affect_each_other(url):
    with TemplateNameEnv(base_url=url).sync() as one, TemplateNameEnv(base_url=url).sync() as other:
        stones = one.reset(seed=1).observation.stones
        play(other, 2)
        assert one.state().stones == stones
