import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.telegram.outlet import GROUP_LIMIT
from bot.turn import flood_gate
from bot.turn.flood_gate import FloodGate, Priority
from tests.support.fakes import FakeClock

HELPLINES, COMMAND, REPLY = Priority.HELPLINES, Priority.COMMAND, Priority.REPLY


def play(arrivals, seconds=300):
    """Each arrival is (second, priority, account, seconds until it is sent). Gives when each was sent."""
    clock, gate, tickets, due, sent = FakeClock(), FloodGate(GROUP_LIMIT), {}, {}, {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flood_gate, "monotonic", clock)
        for second in range(seconds):
            gate.let_through()
            for number, (at, priority, account, _) in enumerate(arrivals):
                if at == second:
                    tickets[number] = gate.join(priority, account)
            for number, ticket in tickets.items():
                if ticket.granted.is_set() and due.setdefault(number, second + arrivals[number][3]) <= second:
                    sent.setdefault(number, second)
                    ticket.close(sent=1)
            clock.advance(1)
    return sent


def crowd(count, priority=REPLY, writing=0):
    return [(0, priority, account, writing) for account in range(count)]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 60), st.sampled_from((COMMAND, REPLY)), st.integers(0, 9), st.integers(0, 30)
        ),
        max_size=45,
    )
)
async def test_no_minute_holds_more_than_the_limit_and_everyone_is_served(arrivals):
    sent = play(arrivals, 400).values()
    assert len(sent) == len(arrivals)
    assert all(sum(start <= each < start + 60 for each in sent) <= 20 for start in sent)


async def test_a_quiet_chat_never_waits():
    assert play([(number * 4, REPLY, 1, 0) for number in range(40)]) == {n: n * 4 for n in range(40)}


@pytest.mark.parametrize("writing", [0, 100])
@pytest.mark.parametrize("second", [0, 10, 45, 59, 61])
async def test_helplines_and_a_command_go_at_once_past_any_crowd(second, writing):
    sent = play([*crowd(200, writing=writing), (second, COMMAND, 500, 0), (second, HELPLINES, 501, 0)], 70)
    assert (sent[200], sent[201]) == (second, second)


async def test_helplines_go_before_commands_and_those_before_replies():
    sent = play([*crowd(8, HELPLINES), (0, REPLY, 10, 0), (0, COMMAND, 11, 0), (0, HELPLINES, 12, 0)])
    assert sent[10] < sent[9] < sent[8]


@pytest.mark.parametrize("priority", [COMMAND, REPLY])
async def test_one_member_cannot_keep_the_others_waiting(priority):
    sent = play([*[(0, priority, 1, 0)] * 50, (1, REPLY, 2, 0)])
    assert sent[50] <= 6


async def test_a_ticket_that_is_not_used_costs_nothing():
    gate = FloodGate(GROUP_LIMIT)
    for _ in range(100):
        with gate.join(REPLY, 1) as ticket:
            assert ticket.granted.is_set()
