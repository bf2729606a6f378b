//! A review as `review.js` reads it.

use serde::Serialize;

use crate::go::{Color, Points};
use crate::record::review::{Evaluation, Grade, Review, ReviewedMove, tenths};

const WORST_OF_A_PLAYER: usize = 5;

#[derive(Default, Serialize)]
struct Opinion {
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<[Points; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grade: Option<&'static str>,
    line: Vec<Vec<u8>>,
}

#[derive(Serialize)]
pub(super) struct Shown {
    about: String,
    moves: Vec<Opinion>,
    lists: Vec<(String, Vec<(u32, String)>)>,
}

impl Review {
    /// What the deciding move did, after its name.
    pub(crate) fn swing(&self, played: &ReviewedMove) -> String {
        let [was, is] = [self.before(played), played.after]
            .map(|it| it.map(|it| tenths(it.of(played.color).win_rate)).unwrap_or_default());
        let (player, point) = (played.color, self.name(played.point));
        format!("{point} takes {player}'s win rate from {was}% to {is}%")
    }

    pub(crate) fn about(&self) -> String {
        let Review { net, visits, rules, komi, .. } = self;
        format!("KataGo with {net} and {visits} visits, under {rules} rules with komi {komi}")
    }
}

impl Shown {
    pub fn of(review: &Review) -> Shown {
        let figures = |it: Evaluation| [it.lead, it.win_rate];
        let start = Opinion { after: review.start.map(figures), ..Opinion::default() };
        let moves = review.moves.iter().map(|played| Opinion {
            after: played.after.map(figures),
            lost: played.points_lost,
            grade: played.grade().map(Grade::name),
            line: played.line_of_moves().map(super::played).collect(),
        });
        let entry = |played: &ReviewedMove, text| {
            (played.number, format!("Move {}: {text}", played.number))
        };
        let deciding = review.deciding_move().map(|played| entry(played, review.swing(played)));
        let worst = Color::BOTH.map(|player| {
            let worst = review.worst(player).into_iter().take(WORST_OF_A_PLAYER);
            let entries =
                worst.map(|played| entry(played, review.verdict(played) + &review.repeats(played)));
            (format!("{player}'s worst moves"), entries.collect())
        });
        let lists =
            [("The deciding move".to_owned(), Vec::from_iter(deciding))].into_iter().chain(worst);
        let doubt = review.second_thoughts().map(|remark| format!(" {remark}")).unwrap_or_default();
        Shown {
            about: format!("Reviewed by {}.{doubt}", review.about()),
            moves: [start].into_iter().chain(moves).collect(),
            lists: lists.filter(|list| !list.1.is_empty()).collect(),
        }
    }
}
