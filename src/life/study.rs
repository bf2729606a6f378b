//! The whole of what is made of a final position, in terms of points.

use super::bits::Bits;
use super::ending::{self, Field, Moment};
use super::goban::{Goban, on_goban};
use super::model::{Choice, JUDGES, Judges, Question};
use super::orientation::Orientation;
use super::scene::Scene;
use super::second_look::{self, Objection};
use super::status::{self, Said, Status};
use super::tsumego::{Fate, Terms};
use super::{bent_four, territory, trust};
use crate::board::{Color, Point};

/// With more contested points than this, a board is still being fought over. So it is with more loose
/// points, unless it is to be finished.
const MOST_OPEN_POINTS: usize = 20;
/// So it is with more neutral points than this and a twentieth of the board.
const MOST_DAME: usize = 100;
/// How firmly a player must hold an open point in the playouts for an estimate to give it to him.
const CLAIM: f32 = 0.25;
/// Below this trust a board is read again, with so many times the budget for its ending.
const WORTH_A_SECOND_VIEW: f32 = 0.8;
const SECOND_PATIENCE: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The dead stones, if they are known.
    pub dead: Option<&'a [Point]>,
    /// Stones whose groups live, whatever the analysis makes of them.
    pub alive: &'a [Point],
    pub finish: bool,
    /// Whether it is also finished as under area rules.
    pub by_area: bool,
    /// The points that Black is to gain over the likeliest ending.
    pub shift: i32,
    /// A multiple of the solver's usual budget.
    pub effort: u32,
    /// Which of the eight ways up the board is read. Each tries moves in another order.
    pub view: usize,
    pub judges: &'a Judges,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Request {
            dead: None,
            alive: &[],
            finish: false,
            by_area: false,
            shift: 0,
            effort: 1,
            view: 0,
            judges: &JUDGES,
        }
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

pub(crate) struct Finished {
    /// `None` is a pass.
    pub moves: Vec<(Color, Option<Point>)>,
    /// The dead stones that are left after them.
    pub dead: Vec<Point>,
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
    /// Whether much was left to the finishing moves.
    pub is_rough: bool,
    /// The gaps that are left in walls, each with whose wall it is.
    pub gaps: Vec<(Color, Point)>,
    /// On an open board, the points between the borders that each player would probably get.
    pub claims: Vec<(Point, Color)>,
    pub sites: Vec<Site>,
    pub by_territory: Option<Finished>,
    pub by_area: Option<Finished>,
    /// The chance that a count made from all this is the one that the players made.
    pub trust: f32,
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub trust_question: Question,
}

/// Reads a board that is in doubt another way up too. Gives the surer study, with its request.
pub(crate) fn surest_study<'a>(scene: &Scene, request: Request<'a>) -> (Study, Request<'a>) {
    let first = study(scene, request);
    if first.trust >= WORTH_A_SECOND_VIEW || first.is_open {
        return (first, request);
    }
    let turned = Request { view: 1, ..request };
    let second = study(scene, turned);
    // The better of two tries looks surer than it is.
    let trust = first.trust.midpoint(second.trust);
    if second.trust > first.trust {
        (Study { trust, ..second }, turned)
    } else {
        (Study { trust, ..first }, request)
    }
}

pub(crate) fn study(scene: &Scene, request: Request<'_>) -> Study {
    let turn = Orientation::of(scene, request.dead.unwrap_or(request.alive), request.view);
    let (scene, dead, alive) =
        (turn.scene(scene), request.dead.map(|dead| turn.points(dead)), turn.points(request.alive));
    let request = Request {
        dead: dead.as_deref(),
        alive: &alive,
        shift: turn.gain(request.shift),
        ..request
    };
    on_goban!(&scene.position, |goban| study_on(goban, &scene, request, turn))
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
    let doomed = territory::false_sekis(goban, status.dead) - goban.whole_chains(said.alive);
    status.overrule(doomed, doomed);
    (status, bent_four, objections)
}

/// The scene and the request have been turned; the study is turned back.
fn study_on<const N: usize>(
    mut goban: Goban<N>,
    scene: &Scene,
    request: Request<'_>,
    turn: Orientation,
) -> Study {
    let ko = scene.ko.map(|point| (point, scene.to_play));
    let terms = Terms { budget: request.effort.into(), attacker_can_wait: true, ko };
    let (mut status, bent_four, mut objections) = statuses(&mut goban, scene, &request, terms);
    let moment = Moment {
        to_play: scene.to_play,
        ko: scene.ko.map(|point| (goban.index(point), scene.to_play)),
        recent: scene.recent.iter().map(|&point| goban.index(point)).collect(),
    };

    let standing = goban.occupied();
    let mut field =
        Field::new(goban, status.dead, if request.view == 0 { 1 } else { SECOND_PATIENCE });
    let (before, area) = (field.regions(), field.goban.size.area());
    let (gaps, loose) = field.gaps(&status.playouts);
    let is_rough = loose > MOST_OPEN_POINTS.min(area / 8);
    let is_open = status.is_in_play
        || field.dame().len() > MOST_DAME + area / 20
        || is_rough
            && (!request.finish
                || 8 * loose > area
                || before.contested(&field.goban).len() > MOST_OPEN_POINTS);
    let finish = request.finish && !is_open;
    let mut decisions = if finish {
        ending::decide(&mut field, &moment, &request.judges.endgame)
    } else {
        Vec::new()
    };
    if request.shift != 0 {
        ending::shift(&mut decisions, request.shift);
    }
    let closed = finish.then(|| field.finish_for_territory(&moment, &decisions));
    let revived = closed
        .as_ref()
        .filter(|_| request.dead.is_none())
        .map_or(Bits::EMPTY, |closed| closed.revived);
    let by_territory = closed.as_ref().map(|closed| (closed.turns.clone(), field.dead));
    if finish {
        // Filling liberties may have mended a group, or left it short of room for two eyes.
        let terms = Terms { ko: None, ..terms };
        let mut left =
            second_look::objections(&field.goban, field.dead, status.proven, Bits::EMPTY, terms);
        objections.retain(|group| {
            group.fate.is_some() || left.iter().any(|still| still.stones.meets(&group.stones))
        });
        left.retain(|group| {
            group.fate.is_none()
                && objections.iter().all(|known| !known.stones.meets(&group.stones))
        });
        objections.extend(left.into_iter().map(|group| Objection {
            stones: group.stones & standing,
            intruders: group.intruders & standing,
            ..group
        }));
    }
    let grounds = trust::Grounds {
        before: &before,
        status: &status,
        objections: &objections,
        decisions: &decisions,
        moment: &moment,
        gaps: gaps.len(),
        is_finished: request.finish,
        is_open,
        passed: scene.passed,
    };
    let trust_question = grounds.question(&mut field);
    let by_area =
        closed.filter(|_| request.by_area).map(|closed| field.finish_for_area(&moment, &closed));
    status.overrule(revived, Bits::EMPTY);

    let point = |at| turn.point_back(field.goban.point(at));
    let points = |bits| turn.points_back(field.goban.points(bits));
    let open_points = before
        .neutral
        .iter()
        .filter(|_| is_open)
        .flat_map(|at| Color::BOTH.map(|color| (at, color)));
    let claims =
        open_points.filter(|&(at, color)| status.playouts.hold(&Bits::single(at), color) > CLAIM);
    let site = |decision: ending::Decision<N>| Site {
        point: point(decision.at),
        is_ko: decision.is_ko,
        gain: decision.choice.map(|plan| turn.gain(plan.gain)),
    };
    let contested = |group: Objection<N>| Contested {
        is_unsettled: group.fate.is_none(),
        stones: points(group.stones),
        intruders: points(group.intruders),
    };
    let finished = |(turns, dead): (Vec<(Color, Option<usize>)>, Bits<N>)| Finished {
        moves: turns.into_iter().map(|(color, at)| (turn.color(color), at.map(point))).collect(),
        dead: points(dead - revived),
    };
    Study {
        dead: points(status.dead),
        proven: points(status.proven),
        bent_four: points(bent_four),
        claims: claims.map(|(at, color)| (point(at), turn.color(color))).collect(),
        fights: status.fights.into_iter().map(|fight| fight.map(points)).collect(),
        contested: objections.into_iter().map(contested).collect(),
        is_open,
        is_rough,
        gaps: gaps.into_iter().map(|(color, at)| (turn.color(color), point(at))).collect(),
        sites: decisions.into_iter().map(site).collect(),
        by_territory: by_territory.map(finished),
        by_area: by_area.map(finished),
        trust: request.judges.trust.weigh(&trust_question)[0],
        trust_question,
    }
}
