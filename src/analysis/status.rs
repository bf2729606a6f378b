//! The status of every stone: the prover's where it has read the group, and else the net's.

use super::benson;
use super::bits::Bits;
use super::goban::Goban;
use super::groups::{self, DOUBT, Group};
use super::model::Choice;
use super::net::{self, Likings, Owners};
use super::prover::Fate;
use super::reading::{Kind, Life, Question, Reader, Reading};
use super::scene::Scene;
use crate::go::{ByColor, Color, Position};

/// A position with no moves and no more stones than this is a problem.
const PROBLEM_STONES: usize = 80;
/// A board is in play if more of it than this is away from all stones and not firmly held.
const MOST_CONTESTED_PERCENT: usize = 8;
const FIRM_HOLD: f32 = 0.7;
/// So is a game in which the net doubts more of the board than this.
const MOST_DOUBT: f32 = 0.2;
/// A point more steps than this from every stone is open country.
const FAR: usize = 5;
const WORTH_OF_A_MOVE: f32 = 7.0;

pub(super) struct Status<const N: usize> {
    pub dead: Bits<N>,
    /// Unconditionally alive.
    pub proven: Bits<N>,
    /// With the player to play first, and then whoever does.
    pub outlook: Owners,
    pub owners: Owners,
    pub likings: ByColor<Likings>,
    /// All that are not proved by Benson's test or named by the user.
    pub groups: Vec<Group<N>>,
    /// The weightiest first.
    pub readings: Vec<Reading<N>>,
    /// The stones whose reading did not finish.
    pub cut_short: Bits<N>,
    /// Whether much of the board is still to be shared out.
    pub is_in_play: bool,
}

pub(super) fn judge<const N: usize>(
    goban: &Goban<N>,
    scene: &Scene,
    question: Question<N>,
) -> Status<N> {
    let (mut proven, mut doomed) = (Bits::EMPTY, Bits::EMPTY);
    for color in Color::BOTH {
        let proof = benson::prove(goban, color);
        proven |= proof.stones;
        doomed |= proof.eyes & goban.stones[color.opponent()];
    }
    let mut alive = goban.whole_chains(question.alive);
    if scene.passed && 3 * goban.occupied().len() <= goban.size.area() {
        let (left, walls) = shared_out(goban);
        doomed |= left - proven;
        alive |= walls - question.dead.unwrap_or(doomed);
    }
    // Stones cannot be dead with nobody there to take them.
    let is_alone = Color::BOTH.into_iter().any(|color| goban.stones[color].is_empty());
    let open = if question.dead.is_some() || is_alone {
        Bits::EMPTY
    } else {
        goban.occupied() - proven - doomed - alive
    };
    let (views, likings, mut groups) = groups::opinion(goban, open);
    let both = views[Color::Black].0.iter().zip(&views[Color::White].0);
    let owners = Owners(both.map(|(black, white)| black.midpoint(*white)).collect());
    let looks_dead = |groups: &[Group<N>]| (doomed - alive) | groups::looks_dead(groups);
    let dead = looks_dead(&groups);
    let vacant = goban.empty
        - goban.near(&goban.occupied())
        - walled_in(goban, question.dead.unwrap_or(dead));
    let contested = vacant.iter().filter(|&at| owners.0[at].abs() < FIRM_HOLD).count();
    // On a small board no point is far from the stones, and only the net's doubt shows a fight.
    let doubt: f32 = goban.board().iter().map(|at| 1.0 - owners.0[at] * owners.0[at]).sum();
    let is_in_play = contested * 100 > goban.size.area() * MOST_CONTESTED_PERCENT
        || (!scene.passed
            && !scene.recent.is_empty()
            && doubt > MOST_DOUBT * goban.size.area() as f32);
    if !is_in_play {
        groups::weigh_as_finished(goban, &mut groups, dead, scene.passed);
    }
    let dead = question.dead.unwrap_or_else(|| looks_dead(&groups));
    let mut outlook = views[scene.to_play].clone();
    if question.dead.is_some() && is_in_play {
        let left =
            |point| goban.color(goban.index(point)).filter(|_| !dead.has(goban.index(point)));
        outlook =
            net::owners(&Goban::<N>::new(&Position::from_fn(goban.size, left)), scene.to_play);
    }
    // The move is worth as much on any board, though the net would give a little of every open point for it.
    let far = goban.board()
        - (0..FAR).fold(goban.occupied(), |near, _| goban.near(&near) & goban.board());
    let share = WORTH_OF_A_MOVE * scene.to_play.sign() as f32 / goban.size.area() as f32;
    far.iter().for_each(|at| outlook.0[at] = owners.0[at] + share);
    for color in Color::BOTH {
        let named = question.dead.map_or(alive, |dead| goban.occupied() - dead);
        (named & goban.stones[color]).iter().for_each(|at| outlook.0[at] = color.sign() as f32);
    }
    let mut status = Status {
        dead,
        proven,
        outlook,
        owners,
        likings,
        groups,
        readings: Vec::new(),
        cut_short: Bits::EMPTY,
        is_in_play,
    };
    let is_sparse = goban.occupied().len() <= PROBLEM_STONES;
    let kind = match scene.recent.is_empty() {
        true if is_sparse && !scene.passed && (is_in_play || question.is_thorough) => Kind::Problem,
        false if !(question.is_thorough && is_in_play) => Kind::Game,
        _ => Kind::Study,
    };
    (status.readings, status.cut_short) = status.reader().read(goban, question, kind);
    for reading in &status.readings {
        let dead = match reading.life() {
            Life::Unsettled => continue,
            Life::Dead => reading.arena.key,
            Life::Seki => Bits::EMPTY,
            // Stones inside a living group are dead, unless they can make a seki of it.
            _ if reading.attacked.fate == Fate::Seki => status.dead & reading.intruders,
            _ => reading.intruders,
        };
        // The stones round a dead chain are its captors, whatever the net had made of them.
        let captors = goban.whole_chains(goban.near(&dead) & goban.occupied()) - dead;
        status.dead = (status.dead - reading.arena.key - reading.intruders - captors) | dead;
    }
    status
}

impl<const N: usize> Status<N> {
    pub fn reader(&self) -> Reader<'_, N> {
        Reader { groups: &self.groups, owners: &self.owners, dead: self.dead, proven: self.proven }
    }

    /// The groups that only the net has judged and that could go the other way, with those beside
    /// them that then would too. Each answer is the stones that die.
    pub fn fights(&self, goban: &Goban<N>) -> Vec<Choice<Bits<N>>> {
        let decided = self.readings.iter().filter(|reading| reading.life() != Life::Unsettled);
        let decided =
            decided.fold(Bits::EMPTY, |all, reading| all | reading.arena.key | reading.intruders);
        let doubt = Group::doubt;
        let mut doubted = Vec::from_iter(
            self.groups
                .iter()
                .filter(|group| doubt(group) > DOUBT / 2.0 && !group.stones.meets(&decided)),
        );
        doubted.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        let mut fights = Vec::new();
        while let Some(group) = doubted.pop() {
            let is_rival = |other: &mut &Group<N>| {
                other.color != group.color
                    && goban.near(&group.stones).meets(&other.stones)
                    && 2.0 * doubt(other) > doubt(group)
            };
            let stones = doubted
                .extract_if(.., is_rival)
                .fold(group.stones, |all, rival| all | rival.stones);
            // The net hedges, and is right more often than it says.
            let [wrong, right] = [doubt(group), 1.0 - doubt(group)].map(|chance| chance * chance);
            fights.push(Choice::between(
                stones & self.dead,
                stones - self.dead,
                right / (right + wrong),
            ));
        }
        fights
    }
}

/// The spaces that one player's stones enclose, but for a gap. A few stones do not enclose the board.
fn homes<const N: usize>(goban: &Goban<N>, dead: Bits<N>, color: Color) -> Bits<N> {
    const WIDEST_GAP: usize = 3;
    let open = goban.empty | dead;
    let spaces =
        (open - goban.near(&(goban.stones[color.opponent()] - dead))).components(goban.stride);
    let is_walled_in = |space: &Bits<N>| {
        5 * space.len() <= 3 * goban.size.area()
            && ((goban.near(space) & open) - *space).len() <= WIDEST_GAP
    };
    spaces.filter(is_walled_in).fold(Bits::EMPTY, |all, space| all | space)
}

fn walled_in<const N: usize>(goban: &Goban<N>, dead: Bits<N>) -> Bits<N> {
    homes(goban, dead, Color::Black) | homes(goban, dead, Color::White)
}

/// If walls divide the whole board: the lone stones behind enemy walls, and the walls of ample homes.
/// Players who pass on such a board have settled both, whatever could still be made of the room.
fn shared_out<const N: usize>(goban: &Goban<N>) -> (Bits<N>, Bits<N>) {
    const AMPLE_HOME: usize = 15;
    let small = goban.chains_in(goban.occupied()).filter(|chain| chain.size <= 2);
    let lone = small.fold(Bits::EMPTY, |all, chain| all | chain.stones);
    let [black, white] = Color::BOTH.map(|color| homes(goban, lone, color));
    let unclaimed = goban.empty - black - white - goban.near(&(goban.occupied() - lone));
    let behind = (black & goban.stones[Color::White]) | (white & goban.stones[Color::Black]);
    let walls = |homes: Bits<N>| {
        let ample = homes.components(goban.stride).filter(|home| home.len() >= AMPLE_HOME);
        goban.whole_chains(
            ample.fold(Bits::EMPTY, |all, home| all | goban.near(&home)) & goban.occupied(),
        ) - lone
    };
    let is_divided = unclaimed.is_empty() && !black.meets(&white);
    if is_divided { (behind, walls(black) | walls(white)) } else { (Bits::EMPTY, Bits::EMPTY) }
}
