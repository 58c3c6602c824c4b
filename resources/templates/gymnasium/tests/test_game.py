from template_name import TemplateNameEnv


def test_the_seed_decides_the_start(url):
    with TemplateNameEnv(base_url=url).sync() as one, TemplateNameEnv(base_url=url).sync() as other:
        first = one.reset(seed=1)
        assert not first.done
        assert first.observation.observation == other.reset(seed=1).observation.observation
