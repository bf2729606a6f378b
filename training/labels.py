"""Asks KataGo about positions, and keeps its answers. They are model-labelled."""

import hashlib
import json
import random
import re
import subprocess
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from sgfmill import boards
from sgfmill.common import format_vertex, move_from_vertex

Board = Any
Answer = dict[str, Any]
IN_FLIGHT = 48
COUNTED = "size = 19 and legal and moves > 150 and margin > -400"
OTHER = {"b": "w", "w": "b"}


@dataclass
class Question:
    board: Board
    player: str
    komi: float = 7
    is_kept: bool = True


# It yields questions, and is sent their answers.
Episode = Generator[Question, Answer, None]


def is_held_out(game: Answer) -> bool:
    """The quarter of all games on which counting is measured, by their first 50 moves."""
    size = game["boardXSize"]
    points = [move_from_vertex(move[1], size) for move in game["moves"]]
    letters = [chr(97 + point[1]) + chr(96 + size - point[0]) for point in points if point]
    return hashlib.sha1("".join(letters[:50]).encode()).digest()[1] % 4 == 0


def sgfkit(command: str, paths: list[Path], condition: str) -> list[Answer]:
    words = ["sgfkit", *command.split(), "-q", "--where", condition, *map(str, paths)]
    lines = subprocess.run(words, capture_output=True, check=False).stdout.splitlines()
    return [json.loads(line) for line in lines]


def games(paths: list[Path], condition: str) -> list[Answer]:
    found = [
        game for game in sgfkit("convert --to katago", paths, condition) if not is_held_out(game)
    ]
    return random.sample(found, len(found))


def after(game: Answer, moves: int) -> Question:
    board, player = boards.Board(game["boardXSize"]), "b"
    for color, vertex in game["initialStones"] + game["moves"][:moves]:
        if point := move_from_vertex(vertex, board.side):
            board.play(*point, color.lower())
        player = OTHER[color.lower()]
    return Question(board, player, game["komi"])


def one(question: Question) -> Episode:
    yield question


def self_play(start: Question, moves: int, kept: float) -> Episode:
    """Plays on by KataGo's first thoughts, with the slips of a weaker player."""
    board, player, ko, passes = start.board.copy(), start.player, None, 0
    heat = random.choice([0.5, 0.8, 1.0, 1.3])
    for _ in range(moves):
        answer = yield Question(board.copy(), player, start.komi, random.random() < kept)
        policy = np.maximum(answer["policy"], 0) ** (1 / heat)
        if ko:
            policy[(board.side - 1 - ko[0]) * board.side + ko[1]] = 0
        (move,) = random.choices(range(len(policy)), policy + 1e-12 * (policy > 0))
        row, column = divmod(move, board.side)
        passes = passes + 1 if row == board.side else 0
        ko = None if passes else board.play(board.side - 1 - row, column, player)
        player = OTHER[player]
        if passes == 2:
            return


def fragment(game: Answer, size: int) -> Question:
    """A corner or a side of a game alone on an empty board, as a book would print it."""
    whole = after(game, random.randint(len(game["moves"]) // 2, len(game["moves"]))).board
    left, width, height = random.choice([0, 0, 0, 3]), random.randint(5, 9), random.randint(4, 7)
    flip_row, flip_column, board = random.random() < 0.5, random.random() < 0.5, boards.Board(size)
    for color, (row, column) in whole.list_occupied_points():
        row, column = 18 - row if flip_row else row, 18 - column if flip_column else column
        if row < height and left <= column < min(left + width, size):
            board.board[row][column] = color
    return Question(board, random.choice("bw"))


def episodes(paths: list[Path], size: int) -> Iterator[Episode]:
    counted = games(paths, COUNTED)
    played = games(paths, "size = 19 and legal and moves > 60")
    for index in range(10**9):
        ended, game = counted[index % len(counted)], played[index % len(played)]
        length = len(ended["moves"])
        if size < 19:
            empty = Question(boards.Board(random.choice([size, size, size - 2])), "b")
            yield self_play(empty, 2 * size * size, 0.7 if size < 10 else 0.5)
            yield from (
                one(fragment(random.choice(counted), size)) for _ in range(size * size // 3)
            )
            continue
        last = after(ended, length)
        yield one(Question(last.board, random.choice("bw"), last.komi))
        yield one(after(ended, length - random.randint(1, 90)))
        yield one(after(game, random.randint(0, len(game["moves"]))))
        if index % 2 == 0:
            yield one(after(game, len(game["moves"])))
        if index % 16 == 0:
            yield self_play(last, 24, 0.5)


def query(name: int, question: Question) -> str:
    stones = question.board.list_occupied_points()
    return json.dumps(
        {
            "id": str(name),
            "boardXSize": question.board.side,
            "boardYSize": question.board.side,
            "initialStones": [[color.upper(), format_vertex(point)] for color, point in stones],
            "initialPlayer": question.player.upper(),
            "moves": [],
            "rules": "chinese",
            "whiteHandicapBonus": "0",
            "komi": question.komi,
            "maxVisits": 1,
            "includeOwnership": True,
            "includePolicy": True,
        }
    )


def planes(question: Question, answer: Answer, size: int) -> NDArray[np.float16]:
    """Stones, ownership and policy for the player to play. Points off the board have the stone 2."""
    side, signs = question.board.side, {question.player: 1, OTHER[question.player]: -1, None: 0}
    found = np.zeros((3, size, size), np.float16)
    found[0] = 2
    found[0, :side, :side] = [[signs[stone] for stone in row] for row in question.board.board[::-1]]
    found[1, :side, :side] = np.reshape(answer["ownership"], (side, side))
    found[2, :side, :side] = np.maximum(np.reshape(answer["policy"][:-1], (side, side)), 0)
    return found


def label(paths: list[Path], model: Path, size: int, wanted: int, out: Path) -> None:
    """Adds so many positions to the file, as they come."""
    config = (
        f"numAnalysisThreads=4,numSearchThreads=1,nnMaxBatchSize=4,nnCacheSizePowerOfTwo=12,"
        f"nnMutexPoolSizePowerOfTwo=8,maxBoardSizeForNNBuffer={size},numEigenThreadsPerModel=2,"
        "reportAnalysisWinratesAs=SIDETOMOVE"
    )
    command = ["katago", "analysis", "-model", str(model), "-config", "/dev/null"]
    pipe, source = subprocess.PIPE, enumerate(episodes(paths, size))
    asked: dict[int, tuple[Episode, Question]] = {}
    with (
        subprocess.Popen(
            [*command, "-override-config", config],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as katago,
        out.open("ab") as file,
    ):
        assert katago.stdin and katago.stdout

        def ask(name: int, episode: Episode, question: Question) -> None:
            asked[name] = episode, question
            print(query(name, question), file=katago.stdin, flush=True)

        while wanted > 0:
            while len(asked) < IN_FLIGHT:
                name, episode = next(source)
                ask(name, episode, next(episode))
            answer = json.loads(katago.stdout.readline())
            if "warning" in answer:
                continue
            episode, question = asked.pop(name := int(answer["id"]))
            if "policy" not in answer:
                continue
            if question.is_kept:
                file.write(planes(question, answer, size).tobytes())
                wanted -= 1
            try:
                ask(name, episode, episode.send(answer))
            except StopIteration:
                pass
        katago.kill()


def confirm(paths: list[Path], out: Path) -> None:
    """The last positions of games whose dead stones give about the margin that the players counted."""
    rows = sgfkit("score --finish never --format jsonl", paths, COUNTED)
    counts = {f"{row['path']}#{row['game']}": row for row in rows if row["margin"] is not None}
    with out.open("wb") as file:
        for game in games(paths, COUNTED):
            count = counts.get(game["id"])
            said = re.fullmatch(r"([BW])\+([\d.]+)", count["recorded"]) if count else None
            if not count or not said:
                continue
            if abs(count["margin"] - float(said[2]) * (1 if said[1] == "B" else -1)) > 3:
                continue
            board = after(game, len(game["moves"])).board.board[::-1]
            stones = np.array([[{"b": 1, "w": -1, None: 0}[at] for at in row] for row in board])
            owners = stones.astype(float)
            for row, column in (move_from_vertex(stone, 19) for stone in count["dead"]):
                owners[18 - row, column] = 0
            spaces, total = ndimage.label(owners == 0)
            for space in (spaces == number + 1 for number in range(total)):
                walls = set(stones[ndimage.binary_dilation(space) & ~space])
                owners[space] = walls.pop() if len(walls) == 1 else np.nan
            owners = np.where(np.isnan(owners) & (stones != 0), -stones, owners)
            both = np.array([[side * stones, side * owners, 0 * stones] for side in (1, -1)])
            file.write(both.astype(np.float16).tobytes())
