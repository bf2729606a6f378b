//! Turns the referee's rulings into findings.

use std::ops::{ControlFlow, Range};

use super::{Code, Findings, Scene, Severity, header, quote};
use crate::go::{Color, LongCycle, Referee, Ruling, Violation, position_after};
use crate::record::walk::{self, Observer, Step};
use crate::record::{Action, Basis, Outcome, Preferences, Record, Terms, WonBy};
use crate::sgf::{NodeIndex, Span};

/// Game information stands in one node of a line; this many are heeded where it is spread.
const INFO_NODES: usize = 8;

/// Returns the number of the main line's first illegal move.
pub(super) fn check(
    record: &Record<'_>,
    (preferences, terms): (&Preferences, &Terms<'_>),
    nodes: Range<NodeIndex>,
    referee: &mut Referee,
    findings: &mut Findings<'_>,
) -> Option<u32> {
    let mut judge = Judge {
        record,
        preferences,
        terms,
        branch: None,
        info_nodes: None,
        findings,
        first_illegal: None,
        cycling: None,
        ending: None,
    };
    let _ = walk::play(record, &terms.rules, referee, nodes, &mut judge);
    judge.first_illegal
}

struct Judge<'j, 'p> {
    record: &'j Record<'j>,
    preferences: &'j Preferences,
    terms: &'j Terms<'j>,
    /// The terms and the handicap of the line in hand, if it is another game than the main line.
    branch: Option<(Terms<'j>, u32)>,
    /// The nodes of that line with game information, the root apart. Filled at the first fork.
    info_nodes: Option<Vec<NodeIndex>>,
    findings: &'j mut Findings<'p>,
    first_illegal: Option<u32>,
    /// The variation and number of the latest move that repeated a position.
    cycling: Option<(u32, u32)>,
    /// The recorded result and the number of the main line's last stone, worked out on demand.
    ending: Option<(Option<Outcome>, u32)>,
}

impl Observer for Judge<'_, '_> {
    const HEARS_EVERY_MOVE: bool = false;

    fn before_variation(&mut self, first: NodeIndex, referee: &mut Referee) {
        let (record, tree) = (self.record, self.record.tree);
        let with_info = |nodes: Range<NodeIndex>| {
            let detailed = tree.detailed_nodes();
            let from = detailed.partition_point(|&node| node < nodes.start);
            let within = detailed[from..].iter().copied().take_while(move |&node| node < nodes.end);
            within.filter(|&node| record.has_game_info(node))
        };
        let info_nodes = self.info_nodes.get_or_insert_with(|| with_info(1..first).collect());
        let before = info_nodes.len();
        while info_nodes.pop_if(|node| Some(*node) > tree.parent(first)).is_some() {}
        let (kept, end) = (info_nodes.len(), tree.end_of_line(first));
        info_nodes.extend(with_info(first..end + 1));
        if before > kept || info_nodes.len() > kept {
            let game = record.on_branch(info_nodes.iter().copied().take(INFO_NODES));
            let terms = self.preferences.terms(&game);
            header::check_from(tree.node_span(first).start, &game, &terms, self.findings);
            referee.change_rules(&terms.rules);
            self.branch = Some((terms, game.handicap));
        }
    }

    fn before_setup(&mut self, node: NodeIndex, referee: &Referee) {
        let (record, span) = (self.record, self.setup_span(node));
        if let Some((point, _)) =
            record.setup_in(node).find(|&(at, stone)| referee.board().get(at) == stone)
        {
            self.findings.add(Code::RedundantSetup, span, || {
                format!("setup changes nothing at {}", record.size.vertex(point))
            });
        }
        if referee.moves() > 0 && record.tree.main_line().contains(&node) {
            self.findings.add(Code::LateSetup, span, || {
                format!("stones are added or removed after move {}", referee.moves())
            });
        }
    }

    fn after_setup(&mut self, node: NodeIndex, referee: &Referee) {
        let size = self.record.size;
        let touched = self.record.setup_in(node).flat_map(|(at, _)| size.neighbors(at).chain([at]));
        if let Some(point) = referee.board().first_smothered(touched) {
            self.findings.add(Code::SmotheredSetup, self.setup_span(node), || {
                format!("setup leaves the stone at {} without liberties", size.vertex(point))
            });
        }
    }

    #[inline(always)]
    fn after_move(&mut self, step: &Step, referee: &Referee) -> ControlFlow<()> {
        if !matches!(
            (step.ruling, step.action, step.out_of_turn),
            (Ruling::Legal, Action::Play(_), false)
        ) {
            self.remark_on(*step, referee);
        }
        ControlFlow::Continue(())
    }
}

impl<'j> Judge<'j, '_> {
    fn terms(&self) -> Terms<'j> {
        self.branch.as_ref().map_or(self.terms, |branch| &branch.0).clone()
    }

    fn setup_span(&self, node: NodeIndex) -> Span {
        let setup = self.record.tree.properties(node).find(|p| Record::is_setup(p.id()));
        setup.map_or(self.record.tree.node_span(node), |property| property.span())
    }

    #[cold]
    #[inline(never)]
    fn remark_on(&mut self, step: Step, referee: &Referee) {
        let record = self.record;
        if step.action == Action::Pass {
            let written = &record.tree.source()[step.span.range()];
            let raw = written.split(|byte| b"[]".contains(byte)).nth(1).unwrap_or_default();
            if !record.is_standard_pass(raw) {
                let predicate = || format!("is written `{}`", quote(record.tree, written));
                self.add(Code::NonstandardPass, Severity::Warning, &step, referee, predicate);
            }
        }
        let placing_handicap = step.color == Color::Black
            && referee.moves() <= self.branch.as_ref().map_or(record.handicap, |branch| branch.1)
            && u32::from(referee.board().stones()) == referee.moves();
        if step.out_of_turn && !placing_handicap {
            let severity = if step.variation == 0 { Severity::Warning } else { Severity::Note };
            let predicate = || format!("is out of turn: {} was to play", step.color.opponent());
            self.add(Code::OutOfTurn, severity, &step, referee, predicate);
        }
        match step.ruling {
            Ruling::Legal => {}
            Ruling::Cycle(repeats) => self.cycle(&step, repeats, referee),
            Ruling::Illegal(violation) => self.illegal(&step, violation, referee),
        }
    }

    /// One cycle is one finding, however often the players go round it.
    fn starts_cycle(&mut self, step: &Step, referee: &Referee) -> bool {
        let latest = self.cycling.replace((step.variation, referee.moves()));
        latest.is_none_or(|(variation, number)| {
            variation != step.variation || number + 2 < referee.moves()
        })
    }

    fn cycle(&mut self, step: &Step, repeats: u32, referee: &Referee) {
        let rules = self.terms().rules;
        let consequence = match rules.long_cycle {
            LongCycle::NoResult => "the game may end without result",
            LongCycle::Referee => "a referee must say who has to vary",
            LongCycle::PlayOn => "play goes on",
        };
        if self.starts_cycle(step, referee) {
            self.add(Code::LongCycle, Severity::Note, step, referee, || {
                format!(
                    "repeats {}; under {} rules {consequence}",
                    position_after(repeats),
                    rules.name()
                )
            });
        }
    }

    fn illegal(&mut self, step: &Step, violation: Violation, referee: &Referee) {
        let (record, terms, on_main_line) = (self.record, self.terms(), step.variation == 0);
        if on_main_line {
            self.first_illegal.get_or_insert(referee.moves());
        }
        let (outcome, last_stone) = *self.ending.get_or_insert_with(|| {
            let stones =
                (1..).zip(record.main_line_moves()).filter(|(_, played)| played.1 != Action::Pass);
            (record.outcome(), stones.last().map_or(0, |(number, _)| number))
        });
        let lost_by_it = on_main_line
            && referee.moves() == last_stone
            && outcome == Some(Outcome::Win(step.color.opponent(), WonBy::Forfeit));
        let under_rules = || {
            format!(", which {} rules ({}) forbid", terms.rules.name(), terms.rules_basis.word())
        };
        let (code, severity, sequel) = match violation {
            _ if lost_by_it => {
                (Code::ForfeitMove, Severity::Warning, format!("; {} lost by forfeit", step.color))
            }
            Violation::Superko { .. } if !self.starts_cycle(step, referee) => return,
            Violation::Superko { .. } => {
                let severity = match terms.rules_basis {
                    Basis::Assumed => Severity::Note,
                    Basis::Recorded if outcome == Some(Outcome::Void) && on_main_line => {
                        Severity::Warning
                    }
                    _ => Severity::Error,
                };
                let custom = match terms.rules.long_cycle {
                    LongCycle::NoResult => "; referees usually void such a game",
                    _ => "",
                };
                (Code::Superko, severity, under_rules() + custom)
            }
            Violation::Suicide { .. } => (Code::Suicide, Severity::Error, under_rules()),
            Violation::Vacated => (Code::VacatedPoint, Severity::Error, under_rules()),
            Violation::OffBoard => {
                (Code::OffBoard, Severity::Error, format!(" of {}", record.size))
            }
            Violation::Occupied(_) => (Code::Occupied, Severity::Error, String::new()),
            Violation::Ko { .. } => (Code::Ko, Severity::Error, String::new()),
            Violation::Pass => (Code::ForbiddenPass, Severity::Error, String::new()),
            Violation::OutOfStones => (Code::OutOfStones, Severity::Error, String::new()),
        };
        self.add(code, severity, step, referee, || format!("{violation}{sequel}"));
    }

    fn add(
        &mut self,
        code: Code,
        severity: Severity,
        step: &Step,
        referee: &Referee,
        predicate: impl FnOnce() -> String,
    ) {
        let (record, number) = (self.record, referee.moves());
        let wants_scene = self.findings.wants_scenes();
        let message = || {
            let what = match step.action {
                Action::Play(point) if record.size.contains(point) => record.size.vertex(point),
                Action::Pass => "pass".to_owned(),
                _ => quote(record.tree, &record.tree.source()[step.span.range()]),
            };
            let line = match step.variation {
                0 => String::new(),
                variation => format!(" of variation {variation}"),
            };
            format!("move {number}{line} ({} {what}) {}", step.color, predicate())
        };
        if let Some(finding) = self.findings.add_as(code, severity, step.span, message) {
            (finding.move_number, finding.variation) = (Some(number), Some(step.variation));
            finding.scene =
                if wants_scene && code != Code::OutOfTurn { scene(step, referee) } else { None };
        }
    }
}

fn scene(step: &Step, referee: &Referee) -> Option<Box<Scene>> {
    let (color, point) = referee.stone_of_move(referee.moves())?;
    let repeats = match step.ruling {
        Ruling::Cycle(repeats)
        | Ruling::Illegal(Violation::Ko { repeats } | Violation::Superko { repeats }) => {
            Some((repeats, referee.stone_of_move(repeats)))
        }
        _ => None,
    };
    let previous = referee.stone_of_move(referee.moves() - 1).map(|stone| stone.1);
    Some(Box::new(Scene {
        position: referee.position_before_last_turn(),
        color,
        point,
        previous,
        repeats,
    }))
}
