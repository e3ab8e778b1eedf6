"""The rules about prompts, on synthetic stories: each stack is one, and all share one audit."""

import random
from dataclasses import dataclass

import pytest

from support.projects import write
from support.tracing import Audit, Turn, ask, result, text

RULES = (
    *("system_prompt_lost", "history_lost", "history_repeated"),
    *("prompt_cut", "model_calls_failing"),
)
CHATS, TURNS, CHANGE = 24, 4, 16
"""Two chats a day, and a release before the chat with the number CHANGE."""
WORDS = ["parcel", "depot", "refund", "label", "courier", "invoice", "pallet", "customs", "route"]
FAILED = {"status": {"code": 2}}
STORIES = {}


def story(*expected):
    def register(tell):
        STORIES[tell.__name__] = tell, set(expected)
        return tell

    return register


@dataclass
class Scene:
    """One turn of a chat. By default an agent with a name, tools, instructions and history."""

    turn: Turn
    chance: random.Random
    stack: str
    chat: int
    number: int
    history: list

    def __post_init__(self):
        self.is_new = self.chat >= CHANGE
        self.system = f"You work at the {self.stack} desk. " + "Quote prices with tax. " * 12
        self.request, self.answer = text("user", self.words(60)), text("assistant", self.words(90))
        self.conversation = f"{self.stack}-{self.chat}"
        self.agent, self.tools = self.stack, [self.stack]

    def words(self, chars):
        return " ".join(self.chance.choices(WORDS, k=self.chance.randint(chars // 9, chars // 5)))

    def call(self, *messages, tokens=lambda count: count, more=None, **given):
        messages = messages or [*self.history, self.request]
        system, tools = given.pop("system", self.system), given.pop("tools", self.tools)
        reply = None if "status" in given else [given.pop("reply", self.answer)]
        texts = [
            part.get("content", part.get("response", "")) for m in messages for part in m["parts"]
        ]
        attributes = {
            "gen_ai.agent.name": given.pop("agent", self.agent),
            "gen_ai.conversation.id": self.conversation,
            "gen_ai.request.model": given.pop("model", "mid"),
            "gen_ai.system_instructions": system and [{"type": "text", "content": system}],
            "gen_ai.input.messages": messages,
            "gen_ai.output.messages": reply,
            "gen_ai.usage.input_tokens": reply
            and tokens(len("".join([system or "", *texts])) // 4),
        }
        return self.turn.model(offers=tools, more=attributes | (more or {}), **given)

    def use_tool(self, **after):
        self.call(reply=ask(self.stack))
        self.turn.tool(found := self.words(200), self.stack)
        self.call(*self.history, self.request, ask(self.stack), result(found), **after)

    def alone(self, **given):
        self.call(self.request, **given)

    def helper(self, **given):
        bare = {"system": None, "tools": None, "reply": text("assistant", self.words(20))}
        self.call(text("user", self.words(80)), **bare | given)

    def anonymous(self):
        self.agent = self.tools = None
        return self

    def next_trace(self):
        """What follows is in a trace of its own, a moment later."""
        earlier, self.turn = (
            self.turn,
            Turn(self.stack, version=self.turn.resource["service.version"]),
        )
        self.turn.clock = self.turn.root["startTimeUnixNano"] = earlier.clock + 10**9
        self.turn.spans[:0] = earlier.spans
        return self


# Instructions


@story()
def healthy(s):
    s.use_tool()


@story("system_prompt_lost")
def lost_after_tool(s):
    s.use_tool(system=None)


@story("system_prompt_lost")
def lost_on_last_call_with_no_tools(s):
    s.use_tool(system=None, tools=None)


@story("system_prompt_lost")
def trimmed_with_old_messages(s):
    s.call(system=None if s.number >= 2 else s.system)


@story("system_prompt_lost")
def trimmed_in_a_bare_chat(s):
    s.anonymous().call(system=None if s.number >= 2 else s.system)


@story("system_prompt_lost")
def lost_since_release(s):
    s.anonymous().call(system=None if s.is_new else s.system)


@story("system_prompt_lost")
def lost_in_half_since_release(s):
    s.call(system=None if s.is_new and s.chat % 3 else s.system)


@story()
def router_and_title(s):
    if s.is_new:
        s.helper()
    s.call(tools=None)
    s.helper()


@story()
def title_in_own_trace(s):
    s.anonymous().call()
    if s.is_new and s.number == 0:
        s.next_trace().helper()


@story()
def one_job_after_another(s):
    s.conversation = None
    s.anonymous().helper() if s.chat >= CHATS - 4 else s.anonymous().alone()


@story()
def summariser_in_own_trace(s):
    s.anonymous().call()
    if s.number == 2:
        s.next_trace().call(system=None, reply=text("assistant", s.words(50)))


@story()
def sub_agent_without_instructions(s):
    s.anonymous().call(reply=ask("expert"))
    tool = s.turn.tool(found := s.words(80), "expert")
    s.call(s.request, system=None, reply=ask("look"), parent=tool)
    s.call(s.request, ask("look"), result(found), system=None, parent=tool)
    s.call(*s.history, s.request, ask("expert"), result(found))


@story()
def handoff_to_agent_without_instructions(s):
    s.use_tool(system=None, agent="other", tools=["other"])


@story()
def optional_instructions(s):
    s.call(system=s.system if s.chat % 2 else None)


@story()
def instructions_added(s):
    s.call(system=s.system if s.is_new else None)


@story()
def instructions_moved_to_the_message(s):
    moved = [text("user", s.system), *s.history, s.request]
    s.call(*moved, system=None) if s.is_new else s.call()


@story()
def instructions_no_longer_recorded(s):
    s.call(more={"gen_ai.system_instructions": None} if s.is_new else None)


@story()
def start_of_record_dropped(s):
    s.alone(system=None, droppedAttributesCount=9) if s.number >= 2 else s.call()


# History


@story("history_lost")
def history_gone_since_release(s):
    s.alone() if s.is_new else s.call()


@story("history_lost")
def only_examples_are_left(s):
    examples = [text("user", "Is it late?"), text("assistant", "No.")]
    s.call(*examples, *([] if s.is_new else s.history), s.request)


@story("history_lost")
def history_only_in_other_stack(s):
    s.agent, s.tools = "healthy", ["healthy"]
    s.alone()


@story()
def other_agent_of_the_same_name(s):
    s.agent = "healthy"
    s.alone()


@story()
def stateless_agent(s):
    s.alone()


@story()
def job_that_reuses_an_id(s):
    s.agent, s.tools, s.conversation = "healthy", ["healthy"], "nightly"
    s.alone()


@story()
def history_moved_to_provider(s):
    held = {"gen_ai.request.previous_response.id": "resp_1"}
    s.alone(system=None, more=held) if s.is_new and s.number else s.call()


@story()
def provider_shows_only_in_tokens(s):
    s.alone(tokens=lambda count: count + 40 * s.number) if s.is_new else s.call()


@story()
def summary_in_instructions(s):
    s.alone(system=s.system + s.words(90)) if s.is_new and s.number else s.call()


@story()
def summary_beside_documents(s):
    s.turn.retrieval(document := s.words(4000))
    summary = [text("user", s.words(200))] if s.number else []
    s.call(*(summary if s.is_new else s.history), text("user", document), s.request)


@story()
def sliding_window(s):
    s.call(*s.history[-2 if s.is_new else 0 :], s.request)


@story()
def history_expires(s):
    if s.number == TURNS - 1 or (s.is_new and s.number):
        s.turn.clock += s.number * 3600 * 10**9
        s.history.clear()
    s.call()


@story()
def answers_through_a_tool(s):
    steps = [m for said in s.history[::2] for m in (said, ask("final"), result("Done."))]
    s.call(*(steps if s.is_new else s.history), s.request)


@story()
def content_off_since_release(s):
    hidden = dict.fromkeys(["gen_ai.system_instructions", "gen_ai.input.messages"])
    s.call(more=hidden if s.is_new else None)


@story("history_repeated")
def history_sent_twice(s):
    s.call(*s.history, *s.history, s.request)


@story("history_repeated")
def history_sent_twice_with_no_id(s):
    s.conversation = None
    s.call(*s.history, *s.history, s.request)


@story("history_repeated")
def transcript_sent_back_into_a_kept_thread(s):
    steps = ask(s.stack), result("Found it.")
    pairs = zip(s.history[::2], s.history[1::2], strict=True)
    kept = [message for request, answer in pairs for message in (request, *steps, answer)]
    s.call(*kept, *s.history, s.request)


@story()
def people_say_yes(s):
    s.conversation = None
    s.request = text("user", ["yes", "go on"][s.number % 2])
    s.answer = text("assistant", "Very well, I will go on with the next step of the plan.")
    s.call(*s.history, *s.history, s.request)


@story()
def same_check_every_turn(s):
    s.request = text("user", "Look through the queue, and tell me if anything is overdue.")
    s.answer = text("assistant", "Nothing in the queue is overdue.")
    s.call()


# Cuts


def long_prompt(s, tokens, chars=16000, **given):
    s.alone(system=s.system + s.words(chars if s.number else 900), tokens=tokens, **given)


@story("prompt_cut")
def server_keeps_2048(s):
    long_prompt(s, lambda count: min(count, 2048))


@story("prompt_cut")
def server_drops_whole_messages(s):
    long_prompt(s, lambda count: min(count, 4096 - s.chance.randrange(500)), 32000)


@story("prompt_cut")
def script_of_short_tokens_is_cut(s):
    long_prompt(s, lambda count: min(3 * count, 2048), 4000)


@story()
def cache_counted_apart(s):
    long_prompt(
        s, lambda count: min(count, 2048), more={"gen_ai.usage.cache_read_input_tokens": 9000}
    )


@story()
def cache_not_recorded(s):
    long_prompt(s, lambda count: count if s.number == 1 else min(count, 1024))


@story()
def text_of_long_tokens(s):
    long_prompt(s, lambda count: int(count * s.chance.uniform(0.5, 0.7)))


@story()
def long_tokens_trimmed_by_the_application(s):
    count = 2048 - s.chance.randrange(40) if s.number else 600
    chars = int(count * s.chance.uniform(5.2, 6.4))
    s.alone(system=(s.system * 50)[:chars], tokens=lambda _: count)


@story()
def made_up_count(s):
    long_prompt(s, lambda count: 2048)


@story()
def images(s):
    image = {
        "role": "user",
        "parts": [{"type": "blob", "content": "QUJD" * s.chance.randint(3000, 5000)}],
    }
    s.call(*s.history, image, s.request, tokens=lambda count: 1024)


@story()
def images_recorded_as_text(s):
    url = "data:image/png;base64," + "QUJD" * s.chance.randint(3000, 5000)
    s.call(*s.history, text("user", url), s.request, tokens=lambda count: 1024)


# Failures


@story("model_calls_failing")
def a_third_fail(s):
    s.call(**FAILED) if s.chance.random() < 0.33 else s.call()


@story("model_calls_failing")
def a_third_fail_unrecorded(s):
    s.call(more={"gen_ai.input.messages": None}, **FAILED if s.chance.random() < 0.33 else {})


@story("model_calls_failing")
def retries_fail_too(s):
    for _ in range(3 if s.is_new else 1):
        s.call(**FAILED if s.is_new else {})


@story()
def a_few_fail(s):
    s.call(**FAILED) if s.chance.random() < 0.03 else s.call()


@story("model_calls_failing")
def failures_name_no_model(s):
    s.call(model=None, **FAILED) if s.is_new and s.number % 2 else s.call()


@story()
def a_few_failures_of_an_unknown_model(s):
    is_failure = s.chat % 6 == 0 and s.number == 3
    s.call(model=None, **FAILED) if is_failure else s.call(model=["big", "small"][s.number % 2])


@story()
def fallback_answers(s):
    s.call(**FAILED)
    s.call(model="spare")


@story()
def retry_in_own_trace(s):
    s.call(**FAILED)
    s.next_trace().call()


@story()
def retry_of_an_unrecorded_prompt(s):
    s.call(more={"gen_ai.input.messages": None}, **FAILED)
    s.next_trace().call()


@story()
def users_cancel(s):
    s.call(more={"error.type": "CancelledError"}, **FAILED)


# Faults that have ended


@story()
def mended(s):
    if CHANGE - 6 <= s.chat < CHANGE:
        s.alone(system=None)
    else:
        s.call()


@story()
def failing_model_replaced(s):
    s.call(model="new") if s.is_new else s.call(model="old", **FAILED)


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("prompts"), []
    for stack, (tell, _) in STORIES.items():
        chance = random.Random(stack)
        for chat in range(CHATS):
            history = []
            for number in range(TURNS):
                hours_ago = 12 * (CHATS - chat) - number / 30
                turn = Turn(stack, hours_ago, version="2" if chat >= CHANGE else "1")
                tell(scene := Scene(turn, chance, stack, chat, number, history))
                history += [scene.request, scene.answer]
                lines.append(scene.turn.line())
    write(folder / "traces" / "spans.jsonl", b"".join(lines).decode())
    return Audit(folder)


def findings_of(marts, stack):
    query = "select rule, message from findings where split_part(subject, '/', 1) = ?"
    return dict(marts.rows(query, stack))


@pytest.mark.parametrize("stack", STORIES)
def test_each_story_raises_its_rule_and_no_other(marts, stack):
    assert findings_of(marts, stack).keys() & set(RULES) == STORIES[stack][1]


@pytest.mark.parametrize(
    ("stack", "said"),
    [
        ("lost_after_tool", "96 of 96 turns in lost_after_tool"),
        ("lost_after_tool", "instructions after a tool result, and so lost about 314 characters"),
        ("trimmed_with_old_messages", "instructions on a follow-up"),
        ("history_gone_since_release", "Since 2026-11-14, 24 of 24 follow-ups"),
        ("history_gone_since_release", "This coincides with version 2."),
        ("failures_name_no_model", "had a call of the model mid that failed"),
        ("server_keeps_2048", "(2048 tokens at most)"),
        ("retries_fail_too", "32 of 32 turns in retries_fail_too had a call of the model mid"),
    ],
)
def test_a_finding_says_how_much_since_when_and_with_which_version(marts, stack, said):
    [rule] = STORIES[stack][1]
    assert said in findings_of(marts, stack)[rule]


def test_the_system_lane_is_not_also_said_to_have_stopped(marts):
    assert not marts.findings("lane_went_quiet")


def test_a_fault_ends_once_the_turns_are_good(marts):
    ended = marts.findings("fault_ended")
    assert "system_prompt_lost" in ended["mended/system"]
    assert "history_lost" in ended["mended/history"]
    assert "model_calls_failing" in ended["failing_model_replaced/old"]


def test_the_evidence_has_each_bad_turn_and_no_other(marts):
    hit = marts.rows(
        "select count(*), count(distinct conversation_id), min(version) from finding_evidence"
        " where rule = 'history_lost' and stack = 'history_gone_since_release'"
    )
    assert hit == [(24, 8, "2")]


def test_model_calls_has_every_outcome_and_the_parts_of_a_prompt(tmp_path):
    turn = Turn("shop")
    earlier = [text("assistant", "In Leeds."), text("user", "Since when?")]
    turn.model(*earlier, ask("track"), result("Monday"), more={"gen_ai.usage.input_tokens": 30})
    silent = {"gen_ai.output.messages": None, "gen_ai.input.messages": None}
    turn.model(more=silent, **FAILED)
    turn.model(more=silent)
    turn.model(more=silent | {"error.type": "AbortError"})
    turn.model(more=silent, **FAILED)
    write(tmp_path / "traces" / "spans.jsonl", turn.line().decode())
    marts = Audit(tmp_path)
    calls = marts.rows(
        "select concat_ws('/', outcome, reason), input_tokens, prompt_chars, system_chars,"
        " history_chars, request_chars, step_chars, result_chars"
        " from model_calls order by called_at"
    )
    assert calls[0] == ("answered", 30, 59, 9, 28, 11, 5, 6)
    assert calls[1:] == [
        (verdict, *[None] * 7)
        for verdict in ("failed/retried", "cant_tell/no_reply", "cant_tell/cancelled", "failed")
    ]
    statuses = dict(marts.rows("select rule, status from rule_status"))
    assert {statuses[rule] for rule in RULES} == {"not_checked"}
