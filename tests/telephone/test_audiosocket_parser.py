import uuid
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callers.asterisk import greeting, message
from persv.telephone.audiosocket import Parser
from persv.telephone.leg import LineDown

frames = st.binary(max_size=60).map(lambda half: half * 2)
keys = st.sampled_from("0123456789*#")
any_message = st.builds(message, st.sampled_from([0, 1, 2, 3, 0x10, 0x12, 0xFF]), st.binary(max_size=20))


def pieces(stream, cuts):
    return [stream[start:end] for start, end in pairwise([0, *sorted(cuts), len(stream)])]


@given(st.lists(frames | keys), st.lists(st.integers(0, 400)))
def test_however_the_stream_is_split_the_same_comes_out(sent, cuts):
    messages = [message(0x03, each.encode()) if isinstance(each, str) else message(0x10, each) for each in sent]
    parser = Parser()
    audio, pressed = zip(*map(parser.feed, pieces(greeting("42") + b"".join(messages), cuts)), strict=True)
    assert parser.number == "42"
    assert b"".join(audio) == b"".join(each for each in sent if isinstance(each, bytes))
    assert "".join(pressed) == "".join(each for each in sent if isinstance(each, str))


@settings(max_examples=500)
@given(st.booleans(), st.lists(any_message | st.binary(max_size=8)), st.lists(st.integers(0, 100)))
def test_any_bytes_give_whole_samples_or_end_the_call(greets, parts, cuts):
    parser = Parser()
    with suppress(LineDown):
        for piece in pieces(greeting("1") * greets + b"".join(parts), cuts):
            audio, pressed = parser.feed(piece)
            assert len(audio) % 2 == 0
            assert parser.number is not None or not (audio or pressed)


@pytest.mark.parametrize(
    ("call", "number"),
    [
        ("d1a1ed00-0000-0000-0000-fffffffff007", "007"),
        ("D1A1ED00-1234-4abc-8def-123456789012", "123456789012"),
        ("40325ec2-5efd-4bd3-805f-fffffffff100", ""),
        ("d1a1ed00-0000-0000-0000-ffffffffffff", ""),
    ],
)
def test_the_number_is_read_from_the_uuid(call, number):
    parser = Parser()
    parser.feed(message(0x01, uuid.UUID(call).bytes))
    assert parser.number == number


@pytest.mark.parametrize(
    ("stream", "reason"),
    [
        (message(0x00), "hung up"),
        (message(0xFF, b"\x02"), "error in the PBX"),
        (message(0x12, bytes(640)), "not at 8 kHz"),
        (message(0x10, b"\xd5" * 160) * 50, "G.711"),
        (message(0x10, b"odd"), "malformed"),
        (greeting(), "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_end_of_a_call_has_a_reason(stream, reason):
    with pytest.raises(LineDown, match=reason):
        Parser().feed(greeting() + stream)


def test_frames_of_ten_milliseconds_are_not_taken_for_g711():
    assert len(Parser().feed(greeting() + message(0x10, b"\x08\x00\xf8\xff" * 40) * 100)[0]) == 16_000
