"""Python does what the commands do, and gives their rows."""

import json
import os
import re
import signal
import subprocess
import sys
import types
import typing
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import pytest
import sgfkit
from conftest import COMMAND, RELEASED, ROOT, output

GAME, COPY, FAULTY = (RELEASED / f"{name}.sgf" for name in ("game", "copy", "faulty"))
EAR, REVIEWED = ROOT / "testdata" / "ear-reddening.sgf", ROOT / "testdata" / "review-1.sgf"


def one(path: Path) -> sgfkit.Game:
    return next(sgfkit.read(path))


ROWS: list[tuple[list[Any], Callable[[], list[Any]]]] = [
    (["validate", FAULTY], lambda: [one(FAULTY).validate()]),
    (["fix", FAULTY, "--check"], lambda: [one(FAULTY).repair()]),
    (["score", EAR], lambda: [one(EAR).score()]),
    (["diff", EAR, "--rules", "recorded,aga"], lambda: [one(EAR).compare_rules("recorded", "aga")]),
    (["inspect", GAME, "--move", 12], lambda: [one(GAME).inspect(12)]),
    (["rules"], sgfkit.rules),
    (["info", EAR], lambda: [one(EAR).info()]),
    (["openings", GAME, COPY], lambda: sgfkit.openings([GAME, COPY]).rows),
    (["compare", GAME, COPY], lambda: [one(GAME).compare(one(COPY))]),
    (["compare", GAME, FAULTY], lambda: [one(GAME).compare(one(FAULTY))]),
    (["dedupe", GAME, COPY], lambda: sgfkit.dedupe([GAME, COPY]).rows),
    (["merge", GAME, COPY, EAR, "--check"], lambda: sgfkit.merge(GAME, [COPY, EAR]).rows),
    (["review", REVIEWED], lambda: one(REVIEWED).review().players),
    (["review", REVIEWED, "--per-move"], lambda: one(REVIEWED).review().moves),
    (["replay", GAME], lambda: one(GAME).replay()),
]
TEXTS: list[tuple[list[Any], Callable[[], str | bytes]]] = [
    (["fix", FAULTY], lambda: one(FAULTY).repair().game.to_sgf()),
    (["edit", GAME, "--set", "komi=7.5"], lambda: one(GAME).edit(komi=7.5).to_sgf()),
    (["convert", GAME, "--to", "gtp"], lambda: one(GAME).convert("gtp")),
    (["sample", GAME, EAR, "--seed", 4], lambda: text(sgfkit.sample([GAME, EAR], seed=4).games)),
    (["new", "--handicap", 3], lambda: sgfkit.new(handicap=3).to_sgf()),
    (["render", GAME, "--to", "svg"], lambda: one(GAME).svg()),
    (["render", GAME, "--to", "png", "--scale", 2], lambda: one(GAME).png()),
    (["render", GAME, "--to", "player"], lambda: one(GAME).player()),
]


def text(games: list[sgfkit.Game]) -> bytes:
    return b"\n".join(game.to_sgf().strip() for game in games)


def printed(*words: object) -> bytes:
    done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, check=False)
    assert done.returncode < 2, done.stderr
    return done.stdout


def fits(value: Any, hint: Any) -> bool:
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, one) for one in inner)
    if origin is typing.Literal or hint is Any:
        return hint is Any or value in inner
    if origin is list:
        return isinstance(value, list) and all(fits(one, inner[0]) for one in value)
    if type(value) is hint and isinstance(value, sgfkit.Report):
        hints = typing.get_type_hints(hint)
        assert vars(value).keys() <= hints.keys(), hint
        for key, kind in hints.items():
            assert fits(getattr(value, key), kind), (hint, key, getattr(value, key))
    return type(value) is hint or (type(value), hint) == (int, float)


def test_each_command_has_its_counterpart() -> None:
    commands = set(re.findall(r"^  ([a-z]+)  ", output(COMMAND, "-h"), re.MULTILINE))
    held = {words[0] for words, _ in ROWS + TEXTS}
    assert commands - held == {"find", "explain", "completions"}
    (match,) = sgfkit.Search("R16 D17").matches(one(EAR))
    row = json.loads(printed("find", "R16 D17", EAR, "--format", "jsonl"))
    assert [match.to_dict()] == row["matches"] and fits(match, sgfkit.reports.Match)
    explained = sgfkit.explain("occupied")
    assert explained.summary in output(COMMAND, "explain", "occupied")
    assert fits(explained, sgfkit.reports.Explanation)


@pytest.mark.parametrize(("words", "call"), ROWS, ids=[words[0] for words, _ in ROWS])
def test_a_report_has_its_commands_keys_and_their_types(words: list[Any], call: Any) -> None:
    rows = [json.loads(line) for line in printed(*words, "--format", "jsonl").splitlines()]
    assert rows
    for row, report in zip(rows, call(), strict=True):
        ours = report.to_dict()
        assert ours == {key: row[key] for key in ours} and fits(report, type(report))
        assert row.keys() - ours.keys() <= {"path", "game", "error", "a", "b", "board"}


@pytest.mark.parametrize(("words", "call"), TEXTS, ids=[words[0] for words, _ in TEXTS])
def test_a_record_or_a_picture_is_its_commands(words: list[Any], call: Any) -> None:
    made = call()
    # `to_sgf` breaks its own lines.
    ours = made.encode() if isinstance(made, str) else made
    assert ours.replace(b"\n", b"") == printed(*words).replace(b"\n", b"")


def test_games_stand_in_place_of_paths() -> None:
    noted = GAME.read_text().replace(";W[", ";C[A fine move]W[", 1)
    games = [sgfkit.parse(COPY.read_bytes()), sgfkit.parse(noted), one(EAR)]
    deduped = sgfkit.dedupe(games)
    assert len(deduped.games) == 2 and b"A fine move" in text(deduped.games)
    assert [game.header.year for game in sgfkit.dedupe(games, against=GAME).games] == [1846]
    merged = sgfkit.merge(games[0], games[1:])
    assert [row.action for row in merged.rows] == ["merged", "added"]
    assert b"A fine move" in merged.games[0].to_sgf()
    assert sorted(sgfkit.sample(games, parts={"a": 1, "b": 1}).sizes.values()) == [1, 2]
    tree = sgfkit.openings(games, depth=1, min_games=1).tree
    assert tree and len(tree.moves()) == 1


def test_an_output_replaces_nothing_unasked(tmp_path: Path) -> None:
    out = tmp_path / "out.sgf"
    assert sgfkit.dedupe([GAME, COPY, EAR], output=out).games == []
    before = out.read_bytes()
    for call in [
        lambda: sgfkit.dedupe(GAME, output=out),
        lambda: sgfkit.dedupe(out, output=out, force=True),
    ]:
        with pytest.raises(sgfkit.WriteError, match=r"out\.sgf"):
            call()
    assert out.read_bytes() == before and len(list(sgfkit.read(out))) == 2
    sgfkit.dedupe([GAME, COPY, EAR], output=tmp_path / "out.zip")
    assert len(list(sgfkit.read(tmp_path / "out.zip"))) == 2
    sgfkit.sample(out, parts={"train": 1, "test": 1}, output=tmp_path / "parts")
    assert sorted(os.listdir(tmp_path / "parts")) == ["test.sgf", "train.sgf"]


def test_a_master_is_never_merged_in_part() -> None:
    with pytest.raises(sgfkit.ReadError, match="game 2"):
        sgfkit.merge(b"(;B[aa])(;SZ[99])", GAME, errors="ignore")


@pytest.mark.parametrize("call", ["dedupe('slow')", "sample('slow')", "openings('slow')"])
def test_ctrl_c_ends_the_work_on_a_collection(tmp_path: Path, call: str) -> None:
    os.mkfifo(tmp_path / "slow")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    words = [sys.executable, "-c", f"import sgfkit; sgfkit.{call}"]
    child = subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.DEVNULL)
    with open(tmp_path / "slow", "wb"):
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT


def test_the_wheel_has_its_licences_and_readme() -> None:
    wheel = metadata.distribution("sgfkit")
    for name, original in {
        "LICENSE-MIT": "LICENSE-MIT",
        "LICENSE-APACHE": "LICENSE-APACHE",
        "LICENSE-FONT": "src/render/fonts/LICENSE",
    }.items():
        assert wheel.read_text(f"licenses/{name}") == (ROOT / original).read_text()
    assert "import sgfkit" in (wheel.read_text("METADATA") or "")
