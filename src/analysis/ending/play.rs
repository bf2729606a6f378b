//! The steps of an ending, from the places to the finished board.

use super::facts;
use super::field::{Field, Moment};
use super::finish::{Turn, left_weak};
use super::lines::Plan;
use super::plans::{self, Decision};
use super::search::Step;
use super::threats::Threat;
use crate::analysis::bits::Bits;
use crate::analysis::model::Net;
use crate::analysis::prover::Fate;
use crate::analysis::territory::{self, Side};
use crate::go::Color;

/// The ending is played again so often at most: for connections, and for the order under area rules.
const MOST_LINKS: usize = 2;
const MOST_REORDERINGS: usize = 3;

pub(in crate::analysis) struct Terms<'t, const N: usize> {
    /// `None` fills the neutral points without a search.
    pub judge: Option<&'t Net>,
    /// The points that Black is to gain over the likeliest ending.
    pub shift: i32,
    /// The stones that were taken for dead unread, and may turn out to be in seki.
    pub revivable: Bits<N>,
}

pub(in crate::analysis) struct Ending<const N: usize> {
    pub turns: Vec<Turn>,
    pub decisions: Vec<Decision<N>>,
    /// The threats on the finished board that no move answers.
    pub lost: Vec<Threat<N>>,
    /// The stones that turned out to be in seki.
    pub revived: Bits<N>,
}

fn chosen<const N: usize>(decisions: &[Decision<N>]) -> Vec<(&Plan, Bits<N>)> {
    decisions.iter().map(|decision| (decision.choice.chosen(), decision.extent)).collect()
}

impl<const N: usize> Field<N> {
    /// Plays the game to its end for territory, and leaves that board on the field.
    pub(in crate::analysis) fn play_out(
        &mut self,
        moment: &Moment,
        terms: Terms<'_, N>,
    ) -> Ending<N> {
        let (start, open) = (self.mark(), self.neutral());
        let (mut decisions, mut turns) = self.play_after(moment, &[], terms.judge);
        let mut links = Vec::new();
        while links.len() < MOST_LINKS
            && let Some(link) = self.missed_link(&turns, open)
        {
            links.push(link);
            self.restore(start);
            (decisions, turns) = self.play_after(moment, &links, terms.judge);
        }
        let Some(judge) = terms.judge else {
            return Ending { turns, decisions, lost: Vec::new(), revived: Bits::EMPTY };
        };
        let mut lost = self.threats(left_weak(&chosen(&decisions)));
        if lost.is_empty() && terms.shift == 0 {
            return Ending { turns, decisions, lost, revived: Bits::EMPTY };
        }
        let facts =
            Vec::from_iter(lost.iter().map(|threat| facts::of_threat(self, moment, threat)));
        self.restore(start);
        for (threat, facts) in std::mem::take(&mut lost).into_iter().zip(facts) {
            match self.defence(&threat) {
                Some(plan) => decisions.push(Decision::about(plan, facts, judge)),
                None => lost.push(threat),
            }
        }
        let sekis = lost.iter().filter(|threat| threat.defended == Fate::Seki);
        let revived = sekis.fold(Bits::EMPTY, |all, seki| all | seki.partners) & terms.revivable;
        if !revived.is_empty() {
            self.revive(revived);
            return Ending {
                revived,
                ..self.play_out(moment, Terms { revivable: Bits::EMPTY, ..terms })
            };
        }
        if terms.shift != 0 {
            plans::shift(&mut decisions, terms.shift);
        }
        let turns = self.finish(moment, &chosen(&decisions), false);
        Ending { turns, decisions, lost, revived }
    }

    /// Decides the places and finishes the board, with the `links` played before all else.
    fn play_after(
        &mut self,
        moment: &Moment,
        links: &[Step],
        judge: Option<&Net>,
    ) -> (Vec<Decision<N>>, Vec<Turn>) {
        let (start, mut decisions) =
            (self.mark(), Vec::from_iter(links.iter().map(Decision::sure)));
        for link in links {
            if self.is_sound(link.at, link.color) {
                self.play(link.at, link.color);
            }
        }
        decisions.extend(judge.into_iter().flat_map(|judge| plans::decide(self, moment, judge)));
        self.restore(start);
        let turns = self.finish(moment, &chosen(&decisions), false);
        (decisions, turns)
    }

    /// The connection that a group needed, if the `turns` have left it cut off without two eyes. A large
    /// group has too many liberties for the capture reader to see that coming.
    fn missed_link(&self, turns: &[Turn], open: Bits<N>) -> Option<Step> {
        let lone = territory::lone_sekis(&self.goban, self.dead);
        let mut cuts = lone.into_iter().flat_map(|(color, group)| {
            let (own, goban) = (self.living(color), &self.goban);
            let between = goban.near(&(own & group)) & goban.near(&(own - group));
            let cuts = turns.iter().filter(move |turn| turn.0 != color).filter_map(|turn| turn.1);
            cuts.filter(move |&at| between.has(at)).map(move |at| Step::plain(color, at))
        });
        cuts.find(|link| open.has(link.at))
    }

    /// Plays the `ending` that is on the field once more, as under area rules. Each move that a player
    /// will have to make inside his walls comes first, since the opponent could force it before the
    /// neutral points are gone.
    pub(in crate::analysis) fn play_for_area(
        &mut self,
        moment: &Moment,
        ending: &Ending<N>,
    ) -> Vec<Turn> {
        let false_eyes = Color::BOTH.map(|color| {
            let to_fill = Side::of(&self.goban, &self.regions, color).to_fill & self.goban.empty;
            to_fill.iter().map(move |at| Step::plain(color, at))
        });
        self.restore(0);
        let played = ending.turns.iter().filter_map(|&(color, at)| Some(Step::plain(color, at?)));
        let inside = played.filter(|step| self.regions.territory[step.color].has(step.at));
        let mut debts = Vec::from_iter(inside.chain(false_eyes.into_iter().flatten()));
        let mut turns = self.finish_after(moment, &debts, ending);
        for _ in 0..MOST_REORDERINGS {
            let pass = turns.iter().position(|turn| turn.1.is_none());
            let Some(pass) = pass.filter(|_| self.neutral().is_empty()) else { break };
            // Outside a seki, the points that only one player could take in the end were open to both before.
            let late = turns[pass.saturating_sub(1)..].iter();
            debts.extend(late.filter_map(|&(color, at)| Some(Step::plain(color, at?))));
            self.restore(0);
            turns = self.finish_after(moment, &debts, ending);
        }
        turns
    }

    fn finish_after(&mut self, moment: &Moment, debts: &[Step], ending: &Ending<N>) -> Vec<Turn> {
        let sound = debts.iter().filter(|step| self.is_sound(step.at, step.color));
        let debts =
            Vec::from_iter(sound.map(|&step| Plan { steps: vec![step], ..Plan::default() }));
        let plans = debts.iter().map(|debt| (debt, Bits::EMPTY)).chain(chosen(&ending.decisions));
        self.finish(moment, &Vec::from_iter(plans), true)
    }
}
