from client import TemplateNameAction, TemplateNameEnv

ROLL, HOLD = TemplateNameAction(move="roll"), TemplateNameAction(move="hold")


def rolls(env, seed):
    env.reset(seed=seed, turns=100)
    return [env.step(ROLL).observation.die for _ in range(20)]


def test_the_seed_decides_the_dice(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        assert rolls(env, 1) == rolls(env, 1) != rolls(env, 2)


def test_running_out_of_turns_loses(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        env.reset(seed=1, turns=1)
        result = env.step(HOLD)
        assert (result.reward, result.done) == (-1.0, True)
