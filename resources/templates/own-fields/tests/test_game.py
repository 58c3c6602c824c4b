# insert: import-client


def test_an_episode_starts_and_counts_its_steps(url):
    action = TemplateNameAction(
        # insert: action-values
    )
    with TemplateNameEnv(base_url=url).sync() as env:
        assert not env.reset(seed=1).done
        env.step(action)
        assert env.state().step_count == 1
