import os
from pathlib import Path

import pytest
import sgfkit

STORED = Path(__file__).resolve().parents[2] / "testdata" / "review-1.sgf"
PLAIN = "(;SZ[9]KM[7]RU[Chinese];B[ee];W[ec];B[aa])"


def test_a_stored_review_needs_no_engine() -> None:
    review = next(sgfkit.read(STORED)).review()
    assert [(side.player, side.mistakes) for side in review.players] == [("Ann", 1), ("Bo", 1)]
    assert (review.moves[2].best, review.moves[2].points_lost, review.visits) == ("G6", 12.37, 40)
    with pytest.raises(sgfkit.Error, match="no review"):
        sgfkit.parse(PLAIN).review()


@pytest.mark.skipif("KATAGO_MODEL" not in os.environ, reason="needs KataGo and a net")
def test_katago_reviews_a_game() -> None:
    reviewer = sgfkit.Reviewer(os.environ["KATAGO_MODEL"], visits=8)
    review = sgfkit.parse(PLAIN).review(reviewer)
    assert review.players[0].worst[0].move == 3
    assert review.game.review().moves == review.moves
    assert review.game.review(reviewer).game is review.game
