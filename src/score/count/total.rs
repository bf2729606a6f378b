//! Prices a surveyed position under a rule set.

use super::{Survey, Verdict, lifting};
use crate::go::{
    ByColor, Color, Compensation, Counting, Grid, Move, Point, Points, Position, Rules, Tally,
};

/// A game at the moment of counting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub position: Position,
    pub dead: Vec<Point>,
    /// On an unfinished board, the open points, with who would probably get each.
    pub claims: Vec<(Point, Option<Color>)>,
    pub tally: Tally,
    /// Of each player's prisoners, the dead stones that he took with finishing moves.
    pub taken_late: ByColor<i32>,
    pub handicap: u32,
    /// The points by territory that Black is known to lead by beyond what the board shows.
    pub unplaced: i32,
    /// More such points, which are worth the same under any rules.
    pub unexplained: Points,
}

impl Ending {
    /// With no stone dead.
    pub fn of(position: Position, tally: Tally, handicap: u32) -> Ending {
        Ending {
            position,
            dead: Vec::new(),
            claims: Vec::new(),
            tally,
            taken_late: ByColor::default(),
            handicap,
            unplaced: 0,
            unexplained: Points::ZERO,
        }
    }

    /// Calls the group on a point dead if it lives, and alive if it is dead. A group is all the
    /// stones of its colour and state that no living enemy parts from it.
    pub fn toggle(&mut self, stone: Point) {
        let (position, dead) = (&self.position, &self.dead);
        let Some(color) = position[stone] else { return };
        let is_dead = dead.contains(&stone);
        let is_open = |point| position[point] != Some(color.opponent()) || dead.contains(&point);
        let is_member = |point| position[point] == Some(color) && dead.contains(&point) == is_dead;
        // Neutral points would join groups that have nothing to do with each other.
        let survey = Survey::of(position, dead, &[]);
        let joins =
            |point| is_member(point) || (is_open(point) && survey.map[point].owner().is_some());
        let mut group = position.size().flood(stone, joins);
        group.retain(|&point| is_member(point));
        match is_dead {
            true => self.dead.retain(|stone| !group.contains(stone)),
            false => self.dead.extend(group),
        }
    }

    /// What so many more points of territory for Black come to under these rules. A point more or
    /// less is a move more or less, which gives the last neutral point to the other player.
    pub fn worth(&self, points: i32, rules: &Rules) -> i32 {
        let next = self.tally.last_mover.map_or(Color::Black, Color::opponent);
        points + if rules.values_every_move() && points % 2 != 0 { next.sign() } else { 0 }
    }

    /// The ending after some more moves, which must be legal. `None` is a pass.
    pub fn continued(&self, moves: &[Move], dead: Vec<Point>) -> Ending {
        let mut ending = Ending { dead, ..self.clone() };
        let Ending { position, tally, taken_late, .. } = &mut ending;
        let mut were_dead = self.dead.clone();
        for &(color, point) in moves {
            tally.last_mover = Some(color);
            let Some(point) = point else {
                tally.passes[color] += 1;
                tally.first_to_pass.get_or_insert(color);
                continue;
            };
            tally.played[color] += 1;
            let captured = position.play(color, point);
            tally.prisoners[color] += captured.len() as i32;
            taken_late[color] +=
                were_dead.extract_if(.., |stone| captured.contains(stone)).count() as i32;
        }
        ending
    }
}

/// A line of the breakdown of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// Enclosed points, those of dead stones included.
    Territory,
    /// Enclosed points that would have to be filled.
    FalseEyes,
    /// Eyes of groups in seki.
    SekiEyes,
    /// Living stones.
    Stones,
    /// Sunjang's inner stones.
    Lifted,
    /// Prisoners taken in play.
    Captured,
    /// Dead stones taken off at the end.
    Dead,
    /// Prisoners handed over for passes.
    PassStones,
    /// Stones played at no cost in KataGo's second cleanup phase.
    Cleanup,
    /// Half a point for the first pass.
    Button,
    /// Two points off for each group.
    GroupTax,
    /// The Tibetan bonus.
    CornerBonus,
    /// Points that are known of, but that the board does not show.
    Unplaced,
    /// What White gets for the handicap.
    Compensation,
    /// The komi.
    Komi,
}

impl Item {
    /// Its name in reports.
    pub fn key(self) -> &'static str {
        match self {
            Item::Territory => "territory",
            Item::FalseEyes => "false_eyes",
            Item::SekiEyes => "eyes_in_seki",
            Item::Stones => "living_stones",
            Item::Lifted => "lifted_stones",
            Item::Captured => "captured_in_play",
            Item::Dead => "dead_stones_taken",
            Item::PassStones => "pass_stones",
            Item::Cleanup => "cleanup_moves",
            Item::Button => "button",
            Item::GroupTax => "group_tax",
            Item::CornerBonus => "corner_bonus",
            Item::Unplaced => "unplaced",
            Item::Compensation => "handicap_compensation",
            Item::Komi => "komi",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    /// What each player gets; only the items that the rule set has.
    pub items: Vec<(Item, ByColor<Points>)>,
    /// Black minus White.
    pub margin: Points,
    pub winner: Option<Color>,
    pub survey: Survey,
    /// Who gets a point for each empty, emptied or lifted point.
    pub owners: Grid<Option<Color>>,
}

impl Count {
    pub fn of(ending: &Ending, rules: &Rules, komi: Points) -> Count {
        let size = ending.position.size();
        let survey = Survey::of(
            &ending.position,
            if rules.remove_dead { &ending.dead } else { &[] },
            &ending.claims,
        );
        // Where a move inside one's own walls costs nothing, a point yet to be filled is still a point.
        let counts_false_eyes =
            rules.counting == Counting::Area || rules.pass_stones || rules.cleanup_phases;
        let mut owners = Grid::from_fn(size, |point| match survey.map[point] {
            Verdict::Territory(owner) => Some(owner),
            Verdict::SekiEye(owner) if rules.seki_eyes => Some(owner),
            Verdict::FalseEye(owner) if counts_false_eyes => Some(owner),
            _ => None,
        });
        let mut items = Vec::new();
        let mut add = |item, amount: &mut dyn FnMut(Color) -> i32| {
            items.push((item, ByColor::from_fn(|color| Points::whole(amount(color)))));
        };
        add(Item::Territory, &mut |color| survey.count(Verdict::Territory(color)));
        if counts_false_eyes {
            add(Item::FalseEyes, &mut |color| survey.count(Verdict::FalseEye(color)));
        }
        if rules.seki_eyes {
            add(Item::SekiEyes, &mut |color| survey.count(Verdict::SekiEye(color)));
        }
        match rules.counting {
            Counting::Area => add(Item::Stones, &mut |color| {
                survey.count(Verdict::Stone(color)) + survey.count(Verdict::SekiStone(color))
            }),
            Counting::Lifted => add(Item::Lifted, &mut |color| {
                let lifted = lifting::lifted_stones(&survey, color);
                lifted.iter().for_each(|&point| owners[point] = Some(color));
                lifted.len() as i32
            }),
            Counting::Territory => {
                add(Item::Captured, &mut |color| {
                    ending.tally.prisoners[color] - ending.taken_late[color]
                });
                add(Item::Dead, &mut |color| {
                    // Stones left inside a seki are no more points than its eyes are.
                    let counts = |&point: &Point| {
                        rules.seki_eyes || survey.map[point] != Verdict::SekiEye(color)
                    };
                    let dead = survey.dead.points_where(|&dead| dead).filter(counts);
                    dead.filter(|&point| ending.position[point] == Some(color.opponent())).count()
                        as i32
                        + ending.taken_late[color]
                });
                if rules.pass_stones {
                    add(Item::PassStones, &mut |color| pass_stones(&ending.tally)[color]);
                }
                if rules.cleanup_phases {
                    add(Item::Cleanup, &mut |color| {
                        // A stone added to a seki gains nothing, as it cost nothing there.
                        let is_refunded = |&&(player, point): &&(Color, Point)| {
                            player == color && survey.map[point] != Verdict::SekiStone(color)
                        };
                        ending.tally.cleanup.iter().filter(is_refunded).count() as i32
                    });
                }
            }
        }
        if rules.group_tax {
            add(Item::GroupTax, &mut |color| {
                let taxed = survey.taxed_points(color);
                taxed.iter().for_each(|&point| owners[point] = None);
                -(taxed.len() as i32)
            });
        }
        if rules.corner_bonus {
            add(Item::CornerBonus, &mut |color| corner_bonus(&survey, color));
        }
        if rules.button {
            // If nobody has passed yet, the player to move is about to.
            let next = ending.tally.last_mover.map_or(Color::Black, Color::opponent);
            let holder = ending.tally.first_to_pass.unwrap_or(next);
            let value = |color| if color == holder { rules.button_value() } else { Points::ZERO };
            items.push((Item::Button, ByColor::from_fn(value)));
        }
        let unplaced = Points::whole(ending.worth(ending.unplaced, rules)) + ending.unexplained;
        if unplaced != Points::ZERO {
            items.push((
                Item::Unplaced,
                ByColor::from_fn(|color| (unplaced * color.sign()).max(Points::ZERO)),
            ));
        }
        let for_white = |points| ByColor::new(Points::ZERO, points);
        if let stones @ 1.. = rules.compensation_for(ending.handicap) {
            items.push((Item::Compensation, for_white(Points::whole(stones))));
        }
        items.push((Item::Komi, for_white(komi)));
        let margin = items.iter().map(|(_, points)| points.lead()).sum();
        Count { items, margin, winner: rules.winner(margin), survey, owners }
    }

    /// The other way to count under rules with pass stones, which should give the same margin.
    pub fn by_territory(ending: &Ending, rules: &Rules, komi: Points) -> Option<Count> {
        (rules.pass_stones && rules.counting == Counting::Area).then(|| {
            let (counting, compensation) = (Counting::Territory, Compensation::None);
            Count::of(ending, &Rules { counting, compensation, ..rules.clone() }, komi)
        })
    }

    pub fn total(&self, color: Color) -> Points {
        self.items.iter().map(|(_, points)| points[color]).sum()
    }

    /// Black's amount minus White's; zero if the rule set has no such item.
    pub fn lead_in(&self, item: Item) -> Points {
        self.items.iter().filter(|line| line.0 == item).map(|line| line.1.lead()).sum()
    }
}

/// The prisoners that each player gets from the other's passes, White taking the last turn.
fn pass_stones(tally: &Tally) -> ByColor<i32> {
    let last_pass = i32::from(tally.last_mover == Some(Color::Black));
    ByColor::new(tally.passes[Color::White] + last_pass, tally.passes[Color::Black])
}

fn corner_bonus(survey: &Survey, color: Color) -> i32 {
    let size = survey.map.size();
    let holds = |x, y| survey.map[Point::new(x, y)].owner() == Some(color);
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    if !(holds(0, 0) && holds(right, 0) && holds(0, bottom) && holds(right, bottom)) {
        return 0;
    }
    let has_centre = right % 2 == 0 && bottom % 2 == 0;
    if has_centre && holds(right / 2, bottom / 2) { 25 } else { 20 }
}
