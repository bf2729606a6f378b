//! The whole of what is made of a final position, in terms of points.

use super::bits::Bits;
use super::endgame::{self, Moment};
use super::field::Field;
use super::goban::Goban;
use super::model::{Choice, Judges, Question};
use super::{bent_four, status, trust};
use crate::board::{Color, Grid, Point, Position};

/// With more loose points than this, a board is still being fought over.
const MOST_LOOSE_POINTS: usize = 20;
/// How firmly a player must hold an open point in the playouts for an estimate to give it to him.
const CLAIM: f32 = 0.25;

/// A game where its record stops.
pub(crate) struct Scene {
    pub position: Position,
    pub to_play: Color,
    /// Where that player may not take back a ko.
    pub ko: Option<Point>,
    /// The points of the last few moves, the latest first.
    pub recent: Vec<Point>,
    pub passed: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The dead stones, if they are known.
    pub dead: Option<&'a [Point]>,
    pub finish: bool,
    pub judges: &'a Judges,
}

/// A place where filling the neutral points may change the score.
pub(crate) struct Site {
    pub point: Point,
    pub is_ko: bool,
    /// What Black gains there.
    pub gain: Choice<i32>,
}

pub(crate) struct Study {
    pub dead: Vec<Point>,
    /// Unconditionally alive.
    pub proven: Vec<Point>,
    /// Those of the dead stones that are dead as bent four in the corner.
    pub bent_four: Vec<Point>,
    /// Each answer is the stones that die in that fight.
    pub fights: Vec<Choice<Vec<Point>>>,
    /// How much more often each stone lived in the playouts when its owner moved first, up to 1.
    pub urgency: Grid<f32>,
    /// Whether the borders are far from drawn.
    pub is_open: bool,
    /// On an open board, the points between the borders that each player would probably get.
    pub claims: Vec<(Point, Color)>,
    pub sites: Vec<Site>,
    /// The moves that finish the game; `None` is a pass.
    pub moves: Vec<(Color, Option<Point>)>,
    pub dead_after: Vec<Point>,
    /// The chance that a count made from all this is the one that the players made.
    pub trust: f32,
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub trust_question: Question,
}

pub(crate) fn study(scene: &Scene, request: Request<'_>) -> Study {
    // Sets of points are as short as they can be on boards up to 19x19.
    if Goban::<7>::fits(scene.position.size()) {
        study_on::<7>(scene, request)
    } else {
        study_on::<45>(scene, request)
    }
}

fn study_on<const N: usize>(scene: &Scene, Request { dead, finish, judges }: Request<'_>) -> Study {
    let mut goban = Goban::<N>::new(&scene.position);
    let given = dead.map(|dead| goban.bits(dead));
    let mut status = status::judge(&mut goban, given, scene.passed, &judges.status);
    let bent_four =
        if given.is_some() { Bits::EMPTY } else { bent_four::settle(&goban, &mut status) };
    let moment = Moment {
        to_play: scene.to_play,
        ko: scene.ko.map(|point| (goban.index(point), scene.to_play)),
        recent: scene.recent.iter().map(|&point| goban.index(point)).collect(),
    };
    let urgency = Grid::from_fn(goban.size, |point| {
        let stone = Bits::single(goban.index(point));
        scene.position[point].map_or(0.0, |color| status.playouts.urgency(&stone, color))
    });

    let mut field = Field::new(goban, status.dead);
    let (before, start) = (field.regions(), field.mark());
    let seals = field.seal(&status.playouts);
    let is_open = field.regions().loose.len() > MOST_LOOSE_POINTS.min(field.goban.size.area() / 8);
    let decisions = if finish && !is_open {
        endgame::decide(&mut field, &moment, &judges.endgame)
    } else {
        Vec::new()
    };
    field.restore(start);
    let mut claims = Vec::new();
    for (at, color) in before
        .neutral
        .iter()
        .filter(|_| is_open)
        .flat_map(|at| Color::BOTH.map(|color| (at, color)))
    {
        if status.playouts.hold(&Bits::single(at), color) > CLAIM {
            claims.push((field.goban.point(at), color));
        }
    }
    let turns =
        if finish && !is_open { field.finish(&moment, &seals, &decisions) } else { Vec::new() };
    let trust_question = trust::question(&mut field, &before, &status, &decisions, &moment, finish);

    let goban = &field.goban;
    let site = |decision: endgame::Decision| Site {
        point: goban.point(decision.at),
        is_ko: decision.is_ko,
        gain: decision.choice.map(|plan| plan.gain),
    };
    Study {
        dead: goban.points(status.dead),
        proven: goban.points(status.proven),
        bent_four: goban.points(bent_four),
        fights: status
            .fights
            .into_iter()
            .map(|fight| fight.map(|dead| goban.points(dead)))
            .collect(),
        urgency,
        is_open,
        claims,
        sites: decisions.into_iter().map(site).collect(),
        moves: turns.into_iter().map(|(color, at)| (color, at.map(|at| goban.point(at)))).collect(),
        dead_after: goban.points(field.dead),
        trust: judges.trust.weigh(&trust_question)[0],
        trust_question,
    }
}
