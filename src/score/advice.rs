//! Lets a stronger program steer a count that is in doubt. The answer is still a board of ours.

use super::judgment::Judgment;
use super::spread::Spread;
use crate::Error;
use crate::analysis::{Request, Scene};
use crate::go::{Color, Grid, Point, Position, Referee, Size};

/// A count is in doubt enough to ask about below this chance.
const WORTH_ASKING: f32 = 0.93;
/// The last moves that are shown with a position. They tell of a ko, and of what is going on.
const HISTORY: u32 = 6;
/// How firmly the adviser must hold a chain for its status to be his, or a point for an estimate.
const FIRM_STATUS: f32 = 0.7;
const FIRM_CLAIM: f32 = 0.25;
/// His first moves that are tried, and the least of his liking for one.
const MOST_MOVES: usize = 3;
const LIKED: f32 = 0.03;
/// His lead leans to the komi, which is our count, so it is rounded away from that from this fraction on.
const ROUNDED_UP: f32 = 0.4;
/// A lead this near to a whole number is a clear answer.
const CLEAR: f32 = 0.3;

/// A program that judges positions. How it is reached is no business of this layer.
pub(crate) trait Adviser: Send + Sync {
    fn knows(&self, size: Size) -> bool;
    fn opinion(&self, consultation: &Consultation) -> Result<Opinion, Error>;
}

/// A game under Japanese rules that starts from `position`, with no prisoners.
pub(crate) struct Consultation {
    pub position: Position,
    pub first: Color,
    /// Played in turn.
    pub moves: Vec<Point>,
    pub komi: i32,
}

pub(crate) struct Opinion {
    /// Black's, after komi.
    pub lead: f32,
    /// From 1 for Black to -1 for White.
    pub ownership: Grid<f32>,
    /// With his liking for each, best first.
    pub moves: Vec<(Point, f32)>,
}

/// The last moves of the referee's game, which are taken back, with a komi that makes up for the
/// prisoners before them.
fn last_moves(referee: &mut Referee, scene: &Scene) -> Consultation {
    let prisoners = |referee: &Referee| referee.prisoners().map(|count| count as i32).lead();
    let mut shown = Consultation {
        position: scene.position.clone(),
        first: scene.to_play,
        moves: Vec::new(),
        komi: -prisoners(referee),
    };
    for _ in 0..HISTORY {
        let last = referee.stone_of_move(referee.moves());
        let Some((color, point)) = last.filter(|last| last.0 != shown.first) else { break };
        referee.undo();
        let position = referee.board().position();
        let mut replayed = position.clone();
        if position[point].is_some() || {
            replayed.play(color, point);
            replayed != shown.position || replayed[point].is_none()
        } {
            break;
        }
        shown.moves.insert(0, point);
        shown = Consultation { position, first: color, komi: -prisoners(referee), ..shown };
    }
    shown
}

/// The points by which the adviser moves our count if he sees this `lead` beyond it, and the chances of
/// the margins round his. `trust` is the chance that ours had. The rates were measured with a full-size net.
fn verdict(lead: f32, trust: f32) -> (i32, Spread) {
    let shift = (lead + (1.0 - ROUNDED_UP).copysign(lead)) as i32;
    let rest = lead - shift as f32;
    let chance = match shift.abs() {
        _ if rest.abs() > CLEAR => 0.65,
        0 => 0.85 + 0.12 * trust,
        1 => 0.9,
        _ => 0.8,
    };
    let others = vec![(-shift, 0.1), (rest.signum() as i32, 0.1)];
    (shift, Spread::of(chance, [others].into_iter()))
}

impl Judgment {
    pub(super) fn is_worth_asking(&self) -> bool {
        self.study.as_ref().is_some_and(|study| study.trust < WORTH_ASKING)
    }

    /// `request` is the one that the study was made with.
    pub(super) fn consult(
        &mut self,
        adviser: &dyn Adviser,
        referee: &mut Referee,
        scene: &Scene,
        request: Request<'_>,
    ) -> Result<(), Error> {
        // His lead is sharpest in an even game, so the komi is our own count.
        let (mut consultation, ours) = (last_moves(referee, scene), self.lead());
        consultation.komi += ours;
        let opinion = adviser.opinion(&consultation)?;
        let seen = ours as f32 + opinion.lead;
        let dead = if request.dead.is_none() {
            self.dead_by(&opinion, request.alive)
        } else {
            self.stood.dead.clone()
        };
        let mut request = request;
        if dead != self.stood.dead {
            let his = Request { dead: Some(&dead), ..request };
            let other = self.restudied(scene, None, his);
            // He also takes for dead what is only lost in the endgame.
            let is_nearer = (other.lead() as f32 - seen).abs() + 1.0 < (ours as f32 - seen).abs();
            if is_nearer || !self.is_always_finished() {
                (*self, request) = (other, his);
            }
        }
        if !self.is_always_finished() {
            return Ok(());
        }
        if self.study.as_ref().is_some_and(|study| study.is_open) {
            let firm = |point: Point| {
                Color::BOTH
                    .into_iter()
                    .find(|color| color.sign() as f32 * opinion.ownership[point] > FIRM_CLAIM)
            };
            let open = scene.position.points_where(Option::is_none);
            self.stood.claims = open.map(|point| (point, firm(point))).collect();
            self.leave_unplaced(seen.round() as i32);
            return Ok(());
        }
        let ours = self.lead();
        let trust = self.study.as_ref().map_or(1.0, |study| study.trust);
        let (shift, spread) = verdict(seen - ours as f32, trust);
        let liked = opinion.moves.iter().take(MOST_MOVES).filter(|liked| liked.1 > LIKED);
        self.steer(ours + shift, scene, request, liked.map(|liked| liked.0));
        self.advised = Some(spread);
        Ok(())
    }

    /// Our dead stones, but for the chains of which he firmly thinks otherwise.
    fn dead_by(&self, opinion: &Opinion, alive: &[Point]) -> Vec<Point> {
        let position = &self.stood.position;
        let is_dead = |color: Color, chain: &[Point]| {
            let held = chain.iter().map(|&stone| opinion.ownership[stone]).sum::<f32>()
                * color.sign() as f32
                / chain.len() as f32;
            !alive.contains(&chain[0])
                && if held.abs() > FIRM_STATUS {
                    held < 0.0
                } else {
                    self.stood.dead.contains(&chain[0])
                }
        };
        let dead =
            |color| position.chains(color).into_iter().filter(move |chain| is_dead(color, chain));
        let mut dead: Vec<_> = Color::BOTH.into_iter().flat_map(dead).flatten().collect();
        dead.sort_unstable();
        dead
    }
}
