import re

from client import TemplateNameAction, TemplateNameEnv


def click_a_ticked_todo(url, is_right):
    with TemplateNameEnv(base_url=url).sync() as env:
        goal = env.reset(seed=2, task_name="reopen_todo").observation.task_info.goal
        tree = env.step(TemplateNameAction(action_type="goto", url="/todo")).observation.axtree_txt
        ticked = re.findall(r"\[(\w+)\] checkbox .(.*)., checked='true'", tree)
        bid = next(bid for bid, title in ticked if (f'"{title}"' in goal) == is_right)
        return env.step(TemplateNameAction(action_type="click", bid=bid))


def test_the_right_click_reaches_the_goal(url):
    result = click_a_ticked_todo(url, is_right=True)
    assert (result.reward, result.done, result.observation.task_info.status) == (1, True, "reached")


def test_the_wrong_click_fails_the_task(url):
    result = click_a_ticked_todo(url, is_right=False)
    assert (result.reward, result.done, result.observation.task_info.status) == (0, True, "failed")
