from client import TemplateNameAction, TemplateNameEnv


def test_the_agent_starts_on_the_floor_and_moves_one_cell_at_most(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        start = env.reset(seed=1).observation
        assert env.state().grid[start.x][start.y] == "floor"
        moved = env.step(TemplateNameAction(action="DOWN")).observation
        assert abs(moved.x - start.x) + abs(moved.y - start.y) <= 1
