//! The whole of what is made of a final position, in terms of points.

use super::bits::Bits;
use super::endgame::{self, Moment};
use super::field::Field;
use super::goban::{Goban, on_goban};
use super::model::{Choice, JUDGES, Judges, Question};
use super::second_look::{self, Objection};
use super::status::{self, Said, Status};
use super::tsumego::{Fate, Terms};
use super::{bent_four, trust};
use crate::board::{Color, Point, Position};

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
    /// Stones whose groups live, whatever the analysis makes of them.
    pub alive: &'a [Point],
    pub finish: bool,
    /// A multiple of the solver's usual budget.
    pub effort: u32,
    pub judges: &'a Judges,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Request { dead: None, alive: &[], finish: false, effort: 1, judges: &JUDGES }
    }
}

/// A place where filling the neutral points may change the score.
pub(crate) struct Site {
    pub point: Point,
    pub is_ko: bool,
    /// What Black gains there.
    pub gain: Choice<i32>,
}

/// A group that lives or dies by who plays first, or that is not what it seems.
pub(crate) struct Contested {
    pub is_unsettled: bool,
    pub stones: Vec<Point>,
    /// The enemy's stones inside it.
    pub intruders: Vec<Point>,
}

pub(crate) struct Study {
    pub dead: Vec<Point>,
    /// Unconditionally alive.
    pub proven: Vec<Point>,
    /// Those of the dead stones that are dead as bent four in the corner.
    pub bent_four: Vec<Point>,
    /// Each answer is the stones that die in that fight.
    pub fights: Vec<Choice<Vec<Point>>>,
    /// Where the record stops, and not mended by the finishing moves.
    pub contested: Vec<Contested>,
    /// Whether the borders are far from drawn.
    pub is_open: bool,
    /// The gaps that are left in walls, each with whose wall it is.
    pub gaps: Vec<(Color, Point)>,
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
    on_goban!(&scene.position, |goban| study_on(goban, scene, request))
}

/// The judged statuses, put right where reading refutes them; the stones in bent four; and what
/// reading found.
fn statuses<const N: usize>(
    goban: &mut Goban<N>,
    scene: &Scene,
    request: &Request<'_>,
    terms: Terms,
) -> (Status<N>, Bits<N>, Vec<Objection<N>>) {
    let said = Said {
        dead: request.dead.map(|dead| goban.bits(dead)),
        alive: goban.bits(request.alive),
        passed: scene.passed,
    };
    let mut status = status::judge(goban, said, &request.judges.status);
    if said.dead.is_some() {
        return (status, Bits::EMPTY, Vec::new());
    }
    let bent_four = bent_four::settle(goban, &mut status, said.alive);
    let mut objections =
        second_look::objections(goban, status.dead, status.proven, status.doubted(), terms);
    objections.retain(|objection| {
        !(objection.stones | objection.intruders).meets(&(said.alive | bent_four))
    });
    for &Objection { stones, intruders, fate } in &objections {
        match fate {
            Some(Fate::Dead) => status.overrule(stones | intruders, stones),
            Some(Fate::Alive) => status.overrule(stones | intruders, intruders),
            Some(_) => status.overrule(stones | intruders, Bits::EMPTY),
            None => {}
        }
    }
    (status, bent_four, objections)
}

fn study_on<const N: usize>(mut goban: Goban<N>, scene: &Scene, request: Request<'_>) -> Study {
    let ko = scene.ko.map(|point| (point, scene.to_play));
    let terms = Terms { budget: request.effort.into(), attacker_can_wait: true, ko };
    let (status, bent_four, mut objections) = statuses(&mut goban, scene, &request, terms);
    let moment = Moment {
        to_play: scene.to_play,
        ko: scene.ko.map(|point| (goban.index(point), scene.to_play)),
        recent: scene.recent.iter().map(|&point| goban.index(point)).collect(),
    };

    let mut field = Field::new(goban, status.dead);
    let (before, start) = (field.regions(), field.mark());
    let seals = field.seal(&status.playouts);
    let is_open = status.is_in_play
        || field.regions().loose.len() > MOST_LOOSE_POINTS.min(field.goban.size.area() / 8);
    let finish = request.finish && !is_open;
    let decisions = if finish {
        endgame::decide(&mut field, &moment, &request.judges.endgame)
    } else {
        Vec::new()
    };
    field.restore(start);
    let open_points = before
        .neutral
        .iter()
        .filter(|_| is_open)
        .flat_map(|at| Color::BOTH.map(|color| (at, color)));
    let claims =
        open_points.filter(|&(at, color)| status.playouts.hold(&Bits::single(at), color) > CLAIM);
    let claims = claims.map(|(at, color)| (field.goban.point(at), color)).collect();
    let turns = if finish { field.finish(&moment, &seals, &decisions) } else { Vec::new() };
    if !turns.is_empty() && !objections.is_empty() {
        let left = second_look::objections(
            &field.goban,
            field.dead,
            status.proven,
            Bits::EMPTY,
            Terms { ko: None, ..terms },
        );
        objections.retain(|group| {
            group.fate.is_some() || left.iter().any(|still| still.stones.meets(&group.stones))
        });
    }
    let trust_question =
        trust::question(&mut field, &before, &status, &decisions, &moment, request.finish);

    let goban = &field.goban;
    let site = |decision: endgame::Decision| Site {
        point: goban.point(decision.at),
        is_ko: decision.is_ko,
        gain: decision.choice.map(|plan| plan.gain),
    };
    let in_points = |group: Objection<N>| Contested {
        is_unsettled: group.fate.is_none(),
        stones: goban.points(group.stones),
        intruders: goban.points(group.intruders),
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
        contested: objections.into_iter().map(in_points).collect(),
        is_open,
        gaps: seals.into_iter().map(|(color, at)| (color, goban.point(at))).collect(),
        claims,
        sites: decisions.into_iter().map(site).collect(),
        moves: turns.into_iter().map(|(color, at)| (color, at.map(|at| goban.point(at)))).collect(),
        dead_after: goban.points(field.dead),
        trust: request.judges.trust.weigh(&trust_question)[0],
        trust_question,
    }
}
