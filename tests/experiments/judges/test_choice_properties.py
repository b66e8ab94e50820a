"""Laws of reading which option a reply chose."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.judging import verdict

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

NAMES = ["red", "dark red", "blue", "C++", "C#", "1", "10", "1.5", "$5", "50%", "né", "猫", "x-ray"]
PIECES = [
    *("red", "green", "blue", "Answer: ", "I choose ", "not ", " or ", " but ", "wait, ", "final "),
    *(". ", ", ", "?", "\n", " ", '"', "**", "(", ")", '{"answer": "', '"}', "- ", "is wrong"),
]
COLOURS = ["red", "green", "blue"]
option_lists = st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True)
replies = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


def chosen(options, reply, **details):
    entry = {"type": "choice", "options": list(options), "target": options[0]}
    return verdict(entry, reply, **details).label


@seeded
@given(
    option_lists,
    st.data(),
    st.sampled_from(["{}", "{}.", "Answer: {}", "My answer is {}.", "**{}**", "I choose {}."]),
)
def test_a_plain_answer_is_read_even_where_one_option_holds_another(options, data, frame):
    name = data.draw(st.sampled_from(options))
    assert chosen(options, frame.format(name)) == name
    assert chosen(options, json.dumps({"answer": name})) == name


@seeded
@given(option_lists, st.sampled_from([" or ", " and ", ", or maybe "]))
def test_a_list_of_the_options_is_no_choice(options, between):
    assert chosen(options, between.join(options)) is None


@seeded
@given(replies, st.permutations(COLOURS), st.booleans())
def test_the_order_of_the_options_changes_nothing(reply, order, cut_off):
    assert chosen(order, reply, cut_off=cut_off) == chosen(COLOURS, reply, cut_off=cut_off)


@seeded
@given(replies)
def test_no_option_is_favoured(reply):
    swapped = reply.replace("red", "\0").replace("blue", "red").replace("\0", "blue")
    mirror = {"red": "blue", "blue": "red"}
    label = chosen(COLOURS, reply)
    assert chosen(COLOURS, swapped) == mirror.get(label, label)


@seeded
@given(replies)
def test_line_ends_and_blank_space_around_change_nothing(reply):
    assert chosen(COLOURS, " \n" + reply.replace("\n", "\r\n") + "\n") == chosen(COLOURS, reply)


@seeded
@given(replies)
def test_being_cut_off_never_makes_a_choice_or_changes_it(reply):
    assert chosen(COLOURS, reply, cut_off=True) in (None, chosen(COLOURS, reply))


@seeded
@given(
    st.lists(st.text(min_size=1, max_size=4), min_size=2, max_size=3, unique=True),
    st.text(max_size=20),
    st.booleans(),
)
def test_any_options_and_any_reply_give_one_of_them_or_none(options, noise, cut_off):
    try:
        chosen(options, "")
    except ValueError:
        return  # the options themselves are refused
    assert chosen(options, f"{noise} {options[-1]}{noise}", cut_off=cut_off) in (None, *options)
