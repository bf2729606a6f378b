//! Accounts for the difference between two counts of one game, point by point.
//!
//! Each margin is written as a sum over the same causes, so the difference is the differences.
//! The key is that the stones on the board are those put down less those lost: an area count is a
//! territory count plus the stones that each side put down.

use super::count::{Count, Ending, Item};
use crate::go::{Color, Counting, Point, Points, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    Komi,
    Compensation,
    SetupStones,
    StonesPlayed,
    Finishing,
    PassStones,
    Cleanup,
    Button,
    Prisoners,
    StonesOnBoard,
    FalseEyes,
    SekiEyes,
    GroupTax,
    Lifted,
    CornerBonus,
    DeadNotRemoved,
    Unplaced,
    TieRule,
}

impl Cause {
    pub fn key(self) -> &'static str {
        match self {
            Cause::Komi => "komi",
            Cause::Compensation => "handicap_compensation",
            Cause::SetupStones => "setup_stones",
            Cause::StonesPlayed => "stones_played",
            Cause::Finishing => "finishing_moves",
            Cause::PassStones => "pass_stones",
            Cause::Cleanup => "cleanup_moves",
            Cause::Button => "button",
            Cause::Prisoners => "prisoners",
            Cause::StonesOnBoard => "stones_on_the_board",
            Cause::FalseEyes => "false_eyes",
            Cause::SekiEyes => "eyes_in_seki",
            Cause::GroupTax => "group_tax",
            Cause::Lifted => "lifted_stones",
            Cause::CornerBonus => "corner_bonus",
            Cause::DeadNotRemoved => "dead_stones_not_removed",
            Cause::Unplaced => "unplaced",
            Cause::TieRule => "tie_rule",
        }
    }
}

/// A count, and its margin by cause. Territory is left out, as it is the same for all.
#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub count: Count,
    counting: Counting,
    amounts: Vec<(Cause, Points)>,
}

impl Account {
    pub fn of(ending: &Ending, rules: &Rules, komi: Points) -> Account {
        let count = Count::of(ending, rules, komi);
        let with_removal = (!rules.remove_dead)
            .then(|| Count::of(ending, &Rules { remove_dead: true, ..rules.clone() }, komi));
        let usual = with_removal.as_ref().unwrap_or(&count);
        let lead = |item| usual.lead_in(item);
        let dead = |point: &Point| ending.position[*point].map_or(0, |color| -color.sign());
        let prisoners = Points::whole(
            ending.tally.prisoners.lead() + ending.dead.iter().map(dead).sum::<i32>(),
        );
        let unplaced = Points::whole(ending.unplaced) + ending.unexplained;
        let mut amounts = vec![
            (Cause::Komi, lead(Item::Komi)),
            (Cause::Compensation, lead(Item::Compensation)),
            (Cause::PassStones, lead(Item::PassStones)),
            (Cause::Cleanup, lead(Item::Cleanup)),
            (Cause::Button, lead(Item::Button)),
            (Cause::FalseEyes, lead(Item::FalseEyes)),
            (Cause::SekiEyes, lead(Item::SekiEyes)),
            (Cause::GroupTax, lead(Item::GroupTax)),
            (Cause::Lifted, lead(Item::Lifted)),
            (Cause::CornerBonus, lead(Item::CornerBonus)),
            // An unplaced point is a move, which hands the last neutral point over.
            (Cause::Unplaced, unplaced),
            (Cause::Finishing, lead(Item::Unplaced) - unplaced),
            (Cause::DeadNotRemoved, count.margin - usual.margin),
        ];
        let played = Points::whole(ending.tally.played.lead());
        match rules.counting {
            Counting::Area => amounts.extend([
                (Cause::Prisoners, prisoners),
                (Cause::StonesPlayed, played),
                (Cause::SetupStones, lead(Item::Stones) - prisoners - played),
            ]),
            // Dead stones that go uncounted are those inside a seki.
            Counting::Territory => amounts.extend([
                (Cause::Prisoners, prisoners),
                (Cause::SekiEyes, lead(Item::Captured) + lead(Item::Dead) - prisoners),
            ]),
            Counting::Lifted => {}
        }
        Account { count, counting: rules.counting, amounts }
    }

    /// The account of `stood`, carried on to the ending after the finishing moves.
    pub fn finished(stood: &Ending, finished: &Ending, rules: &Rules, komi: Points) -> Account {
        let mut account = Account::of(stood, rules, komi);
        let count = Count::of(finished, rules, komi);
        account.amounts.push((Cause::Finishing, count.margin - account.count.margin));
        Account { count, ..account }
    }

    /// The terms that take `base`'s margin to this one's. Positive terms favour Black.
    pub fn against(&self, base: &Account) -> Vec<(Cause, Points)> {
        // Between two counts that ignore prisoners, it is plainer to speak of the stones left.
        let by_stones = ![self.counting, base.counting].contains(&Counting::Territory);
        let mut terms = std::collections::BTreeMap::new();
        for (account, sign) in [(self, 1), (base, -1)] {
            for &(cause, points) in &account.amounts {
                let of_stones =
                    matches!(cause, Cause::Prisoners | Cause::StonesPlayed | Cause::SetupStones);
                let term = terms
                    .entry(if by_stones && of_stones { Cause::StonesOnBoard } else { cause })
                    .or_default();
                *term = *term + points * sign;
            }
        }
        terms.retain(|_, points| *points != Points::ZERO);
        let usual_winner = |count: &Count| {
            Color::BOTH.into_iter().find(|color| count.margin * color.sign() > Points::ZERO)
        };
        let by_tie = |count: &Count| count.winner != usual_winner(count);
        if self.count.winner != base.count.winner && (by_tie(&self.count) || by_tie(&base.count)) {
            terms.insert(Cause::TieRule, Points::ZERO);
        }
        terms.into_iter().collect()
    }

    /// The empty or emptied points that go to someone else than in `base`.
    pub fn points_unlike(&self, base: &Account) -> Vec<Point> {
        let (ours, theirs) = (&self.count.owners, &base.count.owners);
        ours.size().points().filter(|&point| ours[point] != theirs[point]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::go::Size;
    use crate::go::rules::{JAPANESE, Referee, Ruling, all_presets};
    use crate::testing::seeded;

    /// Plays in turn without filling eyes, then calls some chains dead.
    fn finished_game(side: u32, handicap: u32, picks: &[u16], dead: &[u16]) -> Ending {
        let size = Size::new(side, side).unwrap();
        let mut referee = Referee::default();
        referee.start(size, &JAPANESE);
        referee.set_up(
            size.points().step_by(7).take(handicap as usize).map(|p| (p, Some(Color::Black))),
            0,
        );
        let mut color = if handicap > 0 { Color::White } else { Color::Black };
        for &pick in picks {
            let board = referee.board();
            let is_open = |&p: &Point| {
                board.is_empty(p) && size.neighbors(p).any(|n| board.get(n) != Some(color))
            };
            let open: Vec<Point> = size.points().filter(is_open).collect();
            let ruling =
                open.get(usize::from(pick) % (open.len() + 1)).map(|&p| referee.play(color, p, 0));
            if matches!(ruling, Some(Ruling::Illegal(_))) {
                referee.undo();
            }
            if referee.last_mover() != Some(color) {
                referee.pass(color, 0);
            }
            color = color.opponent();
        }
        let position = referee.board().position();
        let chains = [position.chains(Color::Black), position.chains(Color::White)].concat();
        let is_dead =
            |index: usize| dead.iter().any(|&pick| usize::from(pick) % chains.len() == index);
        let dead = (0..chains.len())
            .filter(|&index| is_dead(index))
            .flat_map(|index| chains[index].clone())
            .collect();
        Ending { dead, ..Ending::of(position, referee.tally(), handicap) }
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn terms_add_up_between_any_two_rule_sets(
            side in 5..10u32,
            handicap in prop::sample::select(&[0, 0, 2, 3][..]),
            picks in prop::collection::vec(any::<u16>(), 20..160),
            dead in prop::collection::vec(any::<u16>(), 0..3),
        ) {
            let ending = finished_game(side, handicap, &picks, &dead);
            let mut sets = all_presets();
            let custom = ["tibetan+corner-bonus=true", "aga+counting=territory", "japanese+remove-dead=false", "aga-button", "japanese+cleanup-phases=true"];
            sets.extend(custom.map(|line| Rules::from_line(line).unwrap()));
            let accounts: Vec<_> = sets.iter().map(|rules| Account::of(&ending, rules, rules.komi)).collect();
            for (base, other) in accounts.iter().flat_map(|a| accounts.iter().map(move |b| (a, b))) {
                let terms = other.against(base);
                prop_assert_eq!(terms.iter().map(|term| term.1).sum::<Points>(), other.count.margin - base.count.margin);
                // This term is found by subtraction, so it is held against what was really set up.
                let setup = terms.iter().find(|term| term.0 == Cause::SetupStones);
                prop_assert!(setup.is_none_or(|term| term.1.abs() == Points::whole(handicap as i32)));
            }
            let aga = Rules::named("aga").unwrap();
            let by_territory = Count::by_territory(&ending, &aga, aga.komi).unwrap();
            prop_assert_eq!(by_territory.margin, Count::of(&ending, &aga, aga.komi).margin);
        }
    }
}
