"""The classes of the reports. Their fields are the keys of the commands' JSON."""

from typing import TYPE_CHECKING, Any, Literal

from ._reports import Report, from_json

if TYPE_CHECKING:
    from ._native import Game
else:
    Game = Any

Color = Literal["B", "W"]
Winner = Literal["B", "W", "draw"]
Basis = Literal["recorded", "given", "assumed"]
Confidence = Literal["settled", "doubtful", "unfinished"]


def _parse(name: str, text: str) -> Any:
    return from_json(globals()[name], text)


class Header(Report):
    """Who played, when, on what terms and with what result."""

    black: str | None
    black_rank: str | None
    white: str | None
    white_rank: str | None
    date: str | None
    year: int | None
    result: str | None
    winner: Winner | None
    ending: str | None
    margin: float | None
    width: int
    height: int
    komi: float | None
    handicap: int
    rules: str
    rules_basis: Basis
    event: str | None
    round: str | None
    place: str | None


class Info(Header):
    """Only the fields that were asked for are set. A property is an item, as in `info["GN"]`."""

    path: str
    game: int
    moves: int
    captured_by_black: int
    captured_by_white: int
    legal: bool
    damaged: bool
    variations: int
    name: str | None
    black_team: str | None
    white_team: str | None
    time: str | None
    overtime: str | None
    opening: str | None
    comment: str | None
    annotator: str | None
    source: str | None
    recorder: str | None
    copyright: str | None
    application: str | None
    format: str
    charset: str
    fingerprint: str
    dyer: str | None
    raw_date: str | None
    raw_result: str | None
    raw_komi: str | None
    raw_rules: str | None
    decade: int | None
    lacks_komi: bool
    komi_basis: Basis | None


class Finding(Report):
    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    line: int
    column: int
    move: int | None
    variation: int | None


class Validation(Report):
    ok: bool
    legal: bool | None
    first_illegal_move: int | None
    rules: str | None
    rules_basis: Basis | None
    findings: list[Finding]
    findings_omitted: int


class Explanation(Report):
    code: str
    severity: str
    summary: str
    detail: str
    example: str


class Change(Report):
    code: str
    message: str
    line: int


class Repair(Report):
    """`game` is the mended record, and `findings` are those that remain."""

    changed: bool
    changes: list[Change]
    findings: list[Finding]
    game: Game

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_dict().items() if key != "game"}


class Doubt(Report):
    kind: str
    points: list[str]


class Shares(Report):
    black: float
    white: float


class Breakdown(Report):
    """An item that the rule set does not have is None."""

    territory: Shares | None = None
    false_eyes: Shares | None = None
    eyes_in_seki: Shares | None = None
    living_stones: Shares | None = None
    lifted_stones: Shares | None = None
    captured_in_play: Shares | None = None
    dead_stones_taken: Shares | None = None
    pass_stones: Shares | None = None
    cleanup_moves: Shares | None = None
    button: Shares | None = None
    group_tax: Shares | None = None
    corner_bonus: Shares | None = None
    unplaced: Shares | None = None
    handicap_compensation: Shares | None = None
    komi: Shares | None = None


class Score(Report):
    """A margin is Black's points minus White's, with the komi."""

    rules: str
    rules_basis: Basis
    komi: float
    komi_basis: Basis
    margin: float | None
    winner: Winner | None
    result: str | None
    result_in_stones: str | None
    confidence: Confidence
    margin_low: float | None
    margin_high: float | None
    recorded: str | None
    agrees: bool | None
    mismatch: bool
    mismatch_cause: str | None
    dead: list[str] | None
    dead_from: str | None
    added_moves: list[str] | None
    doubts: list[Doubt] | None
    breakdown: Breakdown | None
    chance: float | None
    unplaced: float | None
    winner_from: str | None
    set_apart: str | None


class Term(Report):
    term: str
    points: float


class RuleResult(Report):
    rules: str
    komi: float | None
    komi_basis: Basis | None
    legal: bool
    first_illegal_move: int | None
    reason: str | None
    margin: float | None
    winner: Winner | None
    result: str | None
    shift: float | None
    terms: list[Term]
    rule_set: str
    winner_from: str | None
    margin_low: float | None
    margin_high: float | None


class RuleComparison(Report):
    legality_differs: bool
    winner_differs: bool
    margin_differs: bool
    disputed_move: int | None
    disputed_reason: str | None
    confidence: Confidence | None
    recorded: str | None
    dead: list[str] | None
    results: list[RuleResult]
    set_apart: str | None


class RuleSet(Report):
    name: str
    ko: str
    long_cycle: str
    suicide: str
    passes: bool
    stone_supply: str | int
    counting: str
    remove_dead: bool
    friendly_pass: bool
    bent_four: str
    seki_eyes: bool
    group_tax: bool
    pass_stones: bool
    button: bool
    cleanup_phases: bool
    corner_bonus: bool
    komi: float
    handicap_komi: float
    compensation: str
    tie: str
    result_in_stones: bool
    opening: str
    placement: str


class Chain(Report):
    color: Color
    stones: list[str]
    liberties: list[str]
    atari: bool
    group: int
    to_capture: str | None
    to_escape: str | None


class Group(Report):
    color: Color
    stones: list[str]
    status: Literal["dead", "unsettled", "seki", "alive", "unconditionally-alive"]
    to_live: str | None
    to_kill: str | None
    by_ko: bool
    proved: bool
    chance: float | None


class Eye(Report):
    color: Color
    points: list[str]
    real: bool


class CuttingPoint(Report):
    color: Color
    point: str


class Answer(Report):
    move: str | None
    target: list[str]
    outcome: Literal["live", "kill", "ko", "seki"]
    proved: bool
    line: list[str]


class Inspection(Report):
    move: int
    chains: list[Chain]
    groups: list[Group]
    eyes: list[Eye]
    cutting_points: list[CuttingPoint]
    answer: Answer | None


class Turn(Report):
    move: int
    color: Color
    point: str | None
    captured: list[str]
    captured_by_black: int
    captured_by_white: int
    illegal: str | None
    comment: str | None


class Match(Report):
    move: int
    orientation: str
    swapped: bool
    corner: str
    next: str | None
    variation: int
    elsewhere_first: bool
    remade: bool


class MoveReview(Report):
    move: int
    color: Color
    point: str
    best: str | None
    lead: float | None
    win_rate: float | None
    points_lost: float | None
    grade: str | None
    line: list[str]


class PlayerReview(Report):
    color: Color
    player: str | None
    moves: int
    mean_points_lost: float | None
    opening: float | None
    middle_game: float | None
    endgame: float | None
    best_move_percent: float | None
    doubtful: int
    mistakes: int
    worst: list[MoveReview]
    deciding_move: int | None
    net: str
    visits: int


class Transposed(Report):
    move_a: int
    move_b: int
    played: str


class NumberedMove(Report):
    move: int
    played: str


class HeaderDifference(Report):
    property: str
    a: str | None
    b: str | None


class Difference(Report):
    relation: Literal["exact", "truncated", "different"]
    orientation: str | None
    same_start: bool
    moves_a: int
    moves_b: int
    first_difference: int | None
    transposed: list[Transposed]
    only_in_a: list[NumberedMove]
    only_in_b: list[NumberedMove]
    header: list[HeaderDifference]
    kind: Literal["exact", "truncated", "near", "shared-line"] | None
    swapped: bool


class Copy(Report):
    """A member of a group of copies."""

    path: str
    game: int
    group: int
    kind: str
    against: bool
    orientation: str | None
    moves: int
    differing_moves: int | None
    disagrees: list[str]
    black: str | None
    white: str | None
    date: str | None
    komi: float | None
    result: str | None
    swapped: bool | None
    error: str | None


class Conflict(Report):
    field: str
    master: str | None
    copy: str


class Arrival(Report):
    """What a merge did with one new game."""

    path: str
    game: int
    action: Literal["added", "merged", "known", "skipped"]
    master_path: str | None
    master_game: int | None
    kind: str | None
    orientation: str | None
    differing_moves: int | None
    filled: list[str]
    filled_with: list[str]
    moves_added: int
    notes_added: int
    variations_added: int
    conflicts: list[Conflict]
    swapped: bool | None
    values_kept: int
    error: str | None


class Opening(Report):
    depth: int
    line: str
    games: int
    black_wins: int
    white_wins: int
    by_this_move: int


class Intake(Report):
    """What a run of batches has taken, and what it has left out for each reason."""

    games: int
    positions: int
    damaged_games: int
    games_left_out: dict[str, int]
    positions_left_out: dict[str, int]
