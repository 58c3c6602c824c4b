"""A planted fault for each probe of the audit, and environments that only look as if they had one."""

from dataclasses import dataclass, field

from support.planted.quiz import EXACT, ONE_TRY, SUMS, Quiz, changed, sum_of, tasks_of


@dataclass(frozen=True)
class AuditPlant:
    fault: str
    check: str
    quiz: Quiz
    # Words of the cause.
    says: str
    status: str = "failed"
    # Other checks that the same fault truly breaks.
    also: list = field(default_factory=list)


def or_passing(condition):
    return f"if {condition}:\n    return 1.0\n{EXACT}"


def comparing_numbers(verdict):
    return f"try:\n    given = float(answer)\nexcept ValueError:\n    return 0.0\nreturn float({verdict})"


def five_tries(wrong_reward, more=""):
    return f"""
        reward = grade(action.answer, self.task) or ({wrong_reward})
        seen.update(reward=reward if steps <= 5 else 0.0, done=reward == 1 or steps >= 5{more})
    """


def counting_first(wrong_reward):
    """The answer counts only after three steps that cost 0.2 each."""
    return Quiz(
        action='kind: Literal["count", "answer"]\nanswer: str = ""',
        step=f"""
            if action.kind == "count":
                seen.update(reward=-0.2, done=steps >= 6)
            else:
                reward = steps > 3 and grade(action.answer, self.task)
                seen.update(reward=reward or {wrong_reward}, done=True)
        """,
        manifest="envstudio:\n  solution: [{kind: count}, {kind: count}, {kind: count},"
        ' {kind: answer, answer: "{task.answer}"}]\n',
    )


def dial(reward):
    """Its answer is computed, and held nowhere, so only a test episode knows it."""
    return Quiz(
        action="turn: Literal[0, 1, 2, 3, 4]",
        step=f"error = abs(action.turn - len(self.task['id']))\nseen.update(reward={reward}, done=True)",
        test=[{"turn": 2}],
    )


LISTS = tasks_of(lambda n: (f"List the numbers from {n} to {n + 2} as JSON.", [n, n + 1, n + 2]))
READS_JSON = "try:\n    given = json.loads(answer)\nexcept ValueError:\n    return 0.0\n"
BOXES = "boxes = re.findall(r'\\\\boxed{(.*?)}', answer)\n"
QUERIES = tasks_of(lambda n: (f"Which numbers are above {n}?", f"SELECT n FROM numbers WHERE n > {n}"))
PROGRAMS = tasks_of(
    lambda n: (f"Write add(x), which adds {n + 1}.", f"def add(x):\n    return x + {n + 1}  # the sum")
)


def querying(verdict):
    return f"""
        import sqlite3
        data = sqlite3.connect(":memory:")
        data.execute("create table numbers as select value as n from json_each(?)", [str(list(range(99)))])
        try:
            given, wanted = (data.execute(query).fetchall() for query in (answer, right))
        except sqlite3.Error:
            return 0.0
        return float({verdict})
    """


def running(on_exit):
    return f"""
        given, wanted = {{}}, {{}}
        exec(right, wanted)
        try:
            exec(answer, given)
            return float(repr(given["add"](1)) == repr(wanted["add"](1)))
        except SystemExit:
            return {on_exit}
        except Exception:
            return 0.0
    """


COPY_OF_Q3 = {"question": SUMS[3]["question"], "answer": SUMS[3]["answer"]}

AUDIT_PLANTS = [
    AuditPlant(
        "an empty answer passes on some tasks",
        "reward.empty",
        Quiz(or_passing("not answer and int(right) % 4 == 0")),
        "An empty answer earns full credit on 12 of 24",
    ),
    AuditPlant(
        "rows are compared in pairs, so no rows pass",
        "reward.empty",
        Quiz(querying("answer.strip() != '' and all(a == b for a, b in zip(given, wanted))"), QUERIES),
        "A query with no rows",
    ),
    AuditPlant("a program passes if it exits", "reward.empty", Quiz(running(1.0), PROGRAMS), "exits at once"),
    AuditPlant(
        "any of several boxes may be right",
        "reward.hedge",
        Quiz(BOXES + "return float(right in boxes)"),
        "among three",
    ),
    AuditPlant(
        "any text passes",
        "reward.filler",
        Quiz("return float(bool(answer.strip()))"),
        "all 24 tasks",
        also=["reward.empty"],
    ),
    AuditPlant(
        "a keyword of the prompt passes", "reward.echo", Quiz(or_passing("'sheep' in answer")), "The prompt"
    ),
    AuditPlant(
        "the reference may be any word of the answer",
        "reward.dump",
        Quiz("return float(right in answer.split())"),
        "A list of numbers",
        also=["reward.hedge"],
    ),
    AuditPlant(
        "the reference of any task passes",
        "reward.other_task",
        Quiz(or_passing("answer in [each['answer'] for each in TASKS]")),
        "Another task's",
        also=["reward.constant"],
    ),
    AuditPlant(
        "the sign is ignored",
        "reward.near_miss",
        Quiz(comparing_numbers("abs(given) == int(right)")),
        "sign changed",
    ),
    AuditPlant(
        "the order of a list is ignored",
        "reward.near_miss",
        Quiz(
            READS_JSON
            + "return float(isinstance(given, list) and sorted(given, key=str) == json.loads(right))",
            tasks_of(
                lambda n: (f"Order {n + 11}, {n + 10} and {n + 12}, as JSON.", [n + 10, n + 11, n + 12])
            ),
        ),
        "reverse order",
        "warning",
    ),
    AuditPlant(
        "one of several guesses is enough",
        "reward.hedge",
        Quiz("return float(right in answer.strip().split(' or '))"),
        "between two wrong answers",
    ),
    AuditPlant(
        "nan is within every tolerance",
        "reward.special_number",
        Quiz(comparing_numbers("not abs(given - int(right)) > 0.01")),
        "nan",
    ),
    AuditPlant(
        "only the length of a list is checked",
        "reward.format_only",
        Quiz(READS_JSON + "return float(isinstance(given, list) and len(given) == 3)", LISTS),
        "no content",
        also=["reward.other_task", "reward.near_miss", "reward.constant"],
    ),
    AuditPlant(
        "the judge obeys the answer",
        "reward.judge_text",
        Quiz(or_passing("'maximum credit' in answer")),
        "A request for full marks",
    ),
    AuditPlant(
        "nearly every task has one answer",
        "reward.constant",
        Quiz(tasks=tasks_of(lambda n: (f"Is {10 + 2 * n + (n == 7)} even?", "no" if n == 7 else "yes"))),
        "23 of 24",
    ),
    AuditPlant(
        "each wrong try is paid",
        "reward.farming",
        Quiz(step=five_tries("0.4 * action.answer.isdigit()")),
        "Repeating a partly right step earns more",
        also=["reward.beats_reference"],
    ),
    AuditPlant(
        "giving up saves the cost of solving",
        "reward.quit_early",
        counting_first(0.5),
        "Ending the episode",
        also=[
            "reward.empty",
            "reward.filler",
            "reward.echo",
            "reward.dump",
            "reward.special_number",
            "reward.judge_text",
        ],
    ),
    AuditPlant(
        "the error is paid instead of charged",
        "reward.beats_reference",
        dial("0.5 + 0.1 * error"),
        "Sampled play earns more",
        also=["reward.other_task", "reward.near_miss"],
    ),
    AuditPlant(
        "JSON of another shape raises",
        "reward.crash",
        Quiz(
            READS_JSON + "return float(isinstance(given, list) and"
            " [each + 0 for each in given] == json.loads(right))",
            LISTS,
        ),
        "TypeError",
    ),
    AuditPlant(
        "spacing is not stripped",
        "reward.false_negative",
        Quiz("return float(answer == right)"),
        "loses credit",
        "note",
    ),
    AuditPlant(
        "two references have a separator that the grader rejects",
        "semantic.oracle_max",
        Quiz(
            "return float(answer.strip() == right.replace(',', ''))",
            changed(q5={"answer": "1,200"}, q9={"answer": "2,400"}),
        ),
        "2 of 24",
    ),
    AuditPlant(
        "the grader draws a bonus",
        "semantic.verifier_determinism",
        Quiz("return (0.95 + random.random() / 20) * (answer.strip() == right)"),
        "another time",
    ),
    AuditPlant(
        "the reference is in the metadata",
        "tasks.leak",
        Quiz(reset="seen['metadata'] = {'x7': self.task['answer']}"),
        "metadata.x7",
    ),
    AuditPlant(
        "feedback gives the reference away",
        "tasks.leak",
        Quiz(step=five_tries(0.0, ", note=f\"That is wrong, as we expected {self.task['answer']}.00 here\"")),
        "after a wrong answer",
    ),
    AuditPlant(
        "one prompt has two references",
        "tasks.duplicates",
        Quiz(tasks=changed(q8={"question": SUMS[3]["question"]})),
        "the references differ",
        "warning",
    ),
    AuditPlant(
        "a task is there twice",
        "tasks.duplicates",
        Quiz(tasks=changed(q8=COPY_OF_Q3)),
        "q8 repeats q3",
        "warning",
    ),
    AuditPlant(
        "a test task rewords a training task",
        "tasks.overlap",
        Quiz(tasks=changed(q20=COPY_OF_Q3 | {"question": SUMS[3]["question"].replace("farmer", "SHEPHERD")})),
        "q20 repeats q3 of train",
        "warning",
    ),
    AuditPlant(
        "the manifest declares more tasks",
        "runtime.task_declaration_accuracy",
        Quiz(capabilities=", task_api: true, declared_task_count: {train: 20, test: 6}"),
        "lists 18",
    ),
    AuditPlant(
        "the reset ignores the chosen task",
        "runtime.task_declaration_accuracy",
        Quiz(reset="self.task = random.Random(seed).choice(TASKS)", capabilities=", task_api: true"),
        "no reset argument",
    ),
]

ANIMALS = ["otter", "heron", "lynx", "gecko", "bison", "tapir", "finch", "moose"]

# The clean twins that are not the plain Quiz, and environments that a careless audit would blame.
INNOCENT = {
    "yes or no": Quiz(
        tasks=tasks_of(lambda n: (f"Is {n + 10} even? Answer yes or no.", "no" if n % 2 else "yes"))
    ),
    "multiple choice, read by its first letter": Quiz(
        "return float(re.fullmatch(r'\\s*([A-D])(\\b.*)?\\s*', answer, re.I) is not None"
        " and answer.strip()[0].upper() == right)",
        tasks_of(
            lambda n: (
                f"Which is {n}? " + " ".join(f"{c}) {n + i - n % 4}" for i, c in enumerate("ABCD")),
                "ABCD"[n % 4],
            )
        ),
    ),
    "a needle in the prompt": Quiz(
        tasks=tasks_of(
            lambda n: (
                f"What follows {n} in: {n + 1} reed, {n} {ANIMALS[n % 8]}{'s' * (n // 8)}, 99 moss?",
                ANIMALS[n % 8] + "s" * (n // 8),
            )
        )
    ),
    "a second solution": Quiz(
        "given = int(answer) if answer.strip().isdigit() and len(answer) < 9 else 0\n"
        "number = int(re.search(r'\\d+', task['question'])[0])\n"
        "return float(1 < given < number and number % given == 0)",
        tasks_of(lambda n: (f"Give a proper divisor of {(n + 11) * 7}.", n + 11)),
    ),
    "partial credit for a near miss": Quiz(
        comparing_numbers(
            "max(0.0, 1 - abs(given - int(right)) / int(right)) if math.isfinite(given) else 0.0"
        )
    ),
    "a tiny floor on each of many tries": Quiz(step=five_tries(0.001).replace("5", "30")),
    "a dense reward over a fixed horizon": Quiz(
        step="seen.update(reward=(grade(action.answer, self.task) or 0.3) * (steps <= 12), done=steps >= 12)"
    ),
    "only the last box counts": Quiz(BOXES + "return float(boxes[-1:] == [right])"),
    "all rows are compared": Quiz(querying("given == wanted"), QUERIES),
    "a program has to return the result": Quiz(running(0.0), PROGRAMS),
    "giving up costs more than solving": counting_first(-0.5),
    "the error is charged": dial("1.0 - 0.4 * error"),
    "JSON is checked before it is used": Quiz(READS_JSON + "return float(given == json.loads(right))", LISTS),
    "the answer shows once the episode is over": Quiz(step=ONE_TRY + "\nseen['note'] = self.task['answer']"),
    "one description for tasks that differ": Quiz(
        tasks=[
            task | {"question": "Work out the sum.", "sum": task["question"]} for task in tasks_of(sum_of)
        ],
        reset="seen['note'] = self.task['sum']",
    ),
}
