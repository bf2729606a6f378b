//! The whole of what is made of a final position, in terms of points.

use super::bits::Bits;
use super::ending::{self, Field, Moment, Terms};
use super::goban::{Goban, on_goban};
use super::groups::{self, MOST_LOOSE};
use super::model::{Choice, JUDGES, Judges, Question};
use super::net::Owners;
use super::orientation::Orientation;
use super::reading::{Kind, Life, Question as Asked, Reading};
use super::scene::Scene;
use super::status;
use super::trust;
use crate::go::{Color, Point};

/// With more neutral points than this and a twentieth of the board, it is still being fought over.
const MOST_DAME: usize = 100;
/// How firmly a player must hold an open point for an estimate to give it to him.
const CLAIM: f32 = 0.5;
/// The net hedges, so an estimate leans further than it does: on an empty point, and on a stone.
const BOLDNESS: [f32; 2] = [0.15, 1.0];
/// The error of an estimate for each stone in doubt. Stones die together, while open points even out.
const ERROR: f32 = 0.75;
/// The budgets of the ending would overflow beyond this.
const MOST_EFFORT: u32 = 5_000;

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
    /// A multiple of the usual budgets for reading.
    pub effort: u32,
    /// Whether the neutral points are filled without a search for the best order.
    pub is_hasty: bool,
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
            is_hasty: false,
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
    /// Those of the dead stones that are dead as bent four in the corner.
    pub bent_four: Vec<Point>,
    /// Each answer is the stones that die in that fight.
    pub fights: Vec<Choice<Vec<Point>>>,
    /// Where the record stops, and not mended by the finishing moves.
    pub contested: Vec<Contested>,
    /// Whether the borders are far from drawn.
    pub is_open: bool,
    /// Black's lead by area as the net sees it, and how far off that may be.
    pub estimate: (i32, i32),
    /// Whether much was left to the finishing moves.
    pub is_rough: bool,
    /// The gaps that are left in walls, each with whose wall it is.
    pub gaps: Vec<(Color, Point)>,
    /// On an open board, the empty points, with who would probably get each.
    pub claims: Vec<(Point, Option<Color>)>,
    pub sites: Vec<Site>,
    pub by_territory: Option<Finished>,
    pub by_area: Option<Finished>,
    /// The chance that a count made from all this is the one that the players made.
    pub trust: f32,
    /// The chance that it is out by four points or more.
    pub danger: f32,
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    pub trust_question: Question,
}

pub(crate) fn study(scene: &Scene, request: Request<'_>) -> Study {
    let turn = Orientation::of(scene, request.dead.unwrap_or(request.alive));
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

/// The scene and the request have been turned; the study is turned back.
fn study_on<const N: usize>(
    mut goban: Goban<N>,
    scene: &Scene,
    request: Request<'_>,
    turn: Orientation,
) -> Study {
    let asked = Asked {
        dead: request.dead.map(|dead| goban.bits(dead)),
        alive: goban.bits(request.alive),
        focus: Bits::EMPTY,
        effort: request.effort,
        is_thorough: false,
        attacker_can_wait: true,
    };
    goban.ko = scene.ko.map(|point| (goban.index(point), scene.to_play));
    let mut status = status::judge(&goban, scene, asked);
    goban.ko = None;
    let fights = status.fights(&goban);
    let looks_dead = groups::looks_dead(&status.groups);
    let is_unsettled = |reading: &Reading<N>| reading.life() == Life::Unsettled;
    let mut readings = std::mem::take(&mut status.readings);
    let bent_four = readings
        .iter()
        .filter(|reading| reading.needs_waiting)
        .fold(Bits::EMPTY, |all, reading| all | reading.arena.key);
    let read = readings.iter().fold(Bits::EMPTY, |all, reading| all | reading.arena.key);
    let revivable = if request.dead.is_none() { status.dead - read } else { Bits::EMPTY };
    readings.retain(|reading| {
        is_unsettled(reading)
            || (!reading.needs_waiting
                && (reading.arena.key & status.dead) != (reading.arena.key & looks_dead))
    });
    let moment = Moment {
        to_play: scene.to_play,
        ko: scene.ko.map(|point| (goban.index(point), scene.to_play)),
        recent: scene.recent.iter().map(|&point| goban.index(point)).collect(),
    };

    let seen_lead = estimate(&goban, &status.outlook).0;
    if request.dead.is_some() {
        give_up(&goban, status.dead, &mut status.outlook);
    }
    let (lead, error) = estimate(&goban, &status.outlook);
    let kos = Vec::from_iter(open_kos(&goban, status.dead));
    let mut field = Field::new(
        goban,
        status.dead,
        status.likings.clone(),
        request.effort.min(MOST_EFFORT) as i32,
    );
    let (before, area) = (field.regions, field.goban.size.area());
    let (gaps, loose) = field.gaps(&status.owners);
    let is_rough = groups::is_rough(loose, field.goban.size);
    let is_open = status.is_in_play
        || field.dame().len() > MOST_DAME + area / 20
        || is_rough
            && (!request.finish
                || 8 * loose > area
                || before.contested(&field.goban).len() > MOST_LOOSE);
    let finish = request.finish && !is_open;
    let judge = (!request.is_hasty).then_some(&request.judges.endgame);
    let terms = Terms { judge, shift: request.shift, revivable };
    let ending = finish.then(|| field.play_out(&moment, terms));
    let by_territory = ending.as_ref().map(|ending| (ending.turns.clone(), field.dead));
    if finish && readings.iter().any(is_unsettled) {
        // The finishing moves may have mended a group.
        let (left, _) = status.reader().read(&field.goban, asked, Kind::Game);
        readings.retain(|reading| {
            !is_unsettled(reading)
                || left
                    .iter()
                    .any(|still| is_unsettled(still) && still.arena.key.meets(&reading.arena.key))
        });
    }
    let grounds = trust::Grounds {
        before: &before,
        status: &status,
        status_certainty: fights.iter().map(Choice::certainty).product(),
        has_unsettled: readings.iter().any(is_unsettled),
        has_surprise: !readings.iter().all(is_unsettled),
        ending: ending.as_ref(),
        moment: &moment,
        gaps: gaps.len(),
        is_finished: request.finish,
        is_open,
        passed: scene.passed,
        estimate: seen_lead,
    };
    let trust_question = grounds.question(&field);
    let chances = request.judges.trust.weigh(&trust_question);
    let by_area = ending.as_ref().filter(|_| request.by_area);
    let by_area = by_area.map(|ending| (field.play_for_area(&moment, ending), field.dead));
    let (decisions, revived) =
        ending.map_or((Vec::new(), Bits::EMPTY), |ending| (ending.decisions, ending.revived));
    status.dead -= revived;

    let point = |at| turn.point_back(field.goban.point(at));
    let points = |bits| turn.points_back(field.goban.points(bits));
    let claim = |at: usize| {
        let holds = |color: &Color| status.outlook.0[at] * color.sign() as f32 > CLAIM;
        (point(at), Color::BOTH.into_iter().find(holds).map(|color| turn.color(color)))
    };
    let site = |decision: ending::Decision<N>| Site {
        point: point(decision.at),
        is_ko: decision.is_ko,
        gain: decision.choice.map(|plan| turn.gain(plan.gain)),
    };
    let contested = |reading: Reading<N>| Contested {
        is_unsettled: is_unsettled(&reading),
        stones: points(reading.arena.key),
        intruders: points(reading.intruders),
    };
    let kos = kos.into_iter().filter(|_| !finish).map(|at| Contested {
        is_unsettled: true,
        stones: vec![point(at)],
        intruders: Vec::new(),
    });
    let finished = |(turns, dead): (Vec<(Color, Option<usize>)>, Bits<N>)| Finished {
        moves: turns.into_iter().map(|(color, at)| (turn.color(color), at.map(point))).collect(),
        dead: points(dead),
    };
    Study {
        dead: points(status.dead),
        bent_four: points(bent_four),
        claims: field.goban.empty.iter().filter(|_| is_open).map(claim).collect(),
        fights: fights.into_iter().map(|fight| fight.map(points)).collect(),
        contested: readings.into_iter().map(contested).chain(kos).collect(),
        is_open,
        estimate: (turn.gain(lead), error),
        is_rough,
        gaps: gaps.into_iter().map(|(color, at)| (turn.color(color), point(at))).collect(),
        sites: decisions.into_iter().map(site).collect(),
        by_territory: by_territory.map(finished),
        by_area: by_area.map(finished),
        trust: chances[0],
        danger: chances[2],
        trust_question,
    }
}

/// Stones that are said to be dead go to the opponent with their liberties, although the net has them live.
fn give_up<const N: usize>(goban: &Goban<N>, dead: Bits<N>, Owners(owners): &mut Owners) {
    for color in Color::BOTH {
        let own = color.sign() as f32;
        for chain in goban.chains_in(dead & goban.stones[color]) {
            if chain.stones.iter().any(|at| owners[at] * own > CLAIM) {
                (chain.stones | chain.liberties).iter().for_each(|at| owners[at] = -own);
            }
        }
    }
}

/// Black's lead by area, and how far off that may be.
fn estimate<const N: usize>(goban: &Goban<N>, Owners(owners): &Owners) -> (i32, i32) {
    let (mut lead, mut doubts) = (0.0, [0.0; 2]);
    for at in goban.board().iter() {
        let (kind, doubt) = (usize::from(!goban.empty.has(at)), 1.0 - owners[at] * owners[at]);
        lead += owners[at] * (1.0 + BOLDNESS[kind] * doubt);
        doubts[kind] += doubt;
    }
    (f32::round(lead) as i32, 1 + (ERROR * f32::sqrt(doubts[0]).max(doubts[1])) as i32)
}

/// The stones that can be taken in a ko between two living sides.
fn open_kos<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> impl Iterator<Item = usize> {
    let living = (goban.occupied() - goban.near(&dead)).iter();
    living.filter(|&stone| goban.can_be_taken_in_ko(stone))
}
