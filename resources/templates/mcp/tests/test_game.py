from template_name import TemplateNameAction, TemplateNameEnv
from template_name.models import RevealAction


def revealed_code(env, seed):
    env.reset(seed=seed)
    return "".join(
        env.step(RevealAction(position=position)).observation.message[-1] for position in (1, 2, 3)
    )


def test_the_seed_decides_the_code(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        assert revealed_code(env, 1) == revealed_code(env, 1) != revealed_code(env, 2)


def test_the_right_code_wins(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        result = env.step(TemplateNameAction(digits=revealed_code(env, 1)))
        assert (result.reward > 0, result.done, env.state().step_count) == (True, True, 4)


def test_sessions_do_not_affect_each_other(url):
    with TemplateNameEnv(base_url=url).sync() as one, TemplateNameEnv(base_url=url).sync() as other:
        tries = one.reset(seed=1).observation.tries_left
        revealed_code(other, 2)
        assert one.state().tries_left == tries
