//! The anatomy of one position.

use std::num::NonZeroU32;

use serde::Serialize;
use serde_json::{Value, json};

use super::inspection::{Chain, Group, Inspection};
use super::{depth_under, scene};
use crate::Error;
use crate::analysis::{Answer, Depth, Fate, Life, Line, Scene};
use crate::go::{Color, Point, Referee};
use crate::record::moment::Moment;
use crate::record::{Game, Preferences};
use crate::sgf::GameTree;

/// Finds the chains, eyes and life of one position.
///
/// ```
/// let game = sgfkit::games(b"(;SZ[9]AB[ab]AW[aa])").next().unwrap()?;
/// let found = serde_json::to_value(sgfkit::Inspector::default().inspect(&game)?)?;
/// assert_eq!(found["chains"][1]["liberties"][0], "B9");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Inspector {
    /// The position.
    pub moment: Moment,
    /// Only the group on this point, or the groups beside it.
    pub point: Option<String>,
    /// Reads so many times as far.
    pub effort: Option<NonZeroU32>,
    /// The rules that life and death go by.
    pub preferences: Preferences,
}

/// What an [`Inspector`] found. It serializes with the keys of `sgfkit inspect --format jsonl`.
pub struct Inspected {
    /// The move after which the position stands.
    pub move_number: u32,
    pub(crate) scene: Scene,
    pub(crate) point: Option<Point>,
    pub(crate) found: Inspection,
}

/// Moves that show why stones have their status.
pub(crate) struct Sequence<'a> {
    pub title: String,
    pub stones: &'a [Point],
    pub moves: &'a Line,
}

impl Inspector {
    /// Fails if the game lacks the moment, or its board the point.
    pub fn inspect(&self, game: &Game<'_>) -> Result<Inspected, Error> {
        let referee = &mut Referee::default();
        let record = game.record()?;
        let nodes = self.moment.reach(&record, referee)?;
        let scene = scene(referee, record.player_after(nodes.into_iter()));
        let find = |name: &str| {
            record.size.point(name).ok_or_else(|| Error::NoSuchPoint(name.to_owned(), record.size))
        };
        let point = self.point.as_deref().map(find).transpose()?;
        let usual = depth_under(&self.preferences.terms(&record).rules);
        let mut found = Inspection::of(
            &scene,
            Depth { effort: self.effort.map_or(1, u32::from), focus: point, ..usual },
        );
        point.into_iter().for_each(|point| found.narrow_to(point, &scene.position));
        Ok(Inspected { move_number: referee.moves(), scene, point, found })
    }
}

fn first_point(line: &Line) -> Option<Point> {
    line.first()?.1
}

impl Fate {
    /// Of a group of this colour.
    pub(crate) fn in_words(self, color: Color) -> String {
        match self {
            Fate::Dead => format!("{color} dies"),
            Fate::Ko => "It comes to a ko".to_owned(),
            Fate::Seki => "It comes to a seki".to_owned(),
            Fate::Alive => format!("{color} lives"),
        }
    }
}

impl Answer {
    fn outcome(&self) -> &'static str {
        match self.fate {
            Fate::Dead => "kill",
            Fate::Ko => "ko",
            Fate::Seki => "seki",
            Fate::Alive => "live",
        }
    }

    /// The outcome as a sentence, as a book would print it under the diagram.
    pub(crate) fn caption(&self) -> String {
        let outcome = self.fate.in_words(self.color);
        outcome + if self.is_proved { "." } else { ", as far as was read." }
    }
}

impl Group {
    /// The best first move of its owner and of the opponent, if it is unsettled.
    pub(crate) fn vital_points(&self) -> [Option<Point>; 2] {
        [&self.case.defence, &self.case.attack]
            .map(|line| first_point(line).filter(|_| self.case.life == Life::Unsettled))
    }
}

impl Chain {
    /// The first move that takes it by force, and the one that then saves it.
    pub(crate) fn tactics(&self) -> [Option<Point>; 2] {
        [&self.threat.capture, &self.threat.escape].map(|line| line.as_ref().and_then(first_point))
    }
}

impl Inspected {
    /// For a point that was asked about, all that was read; otherwise, what is unsettled.
    pub(crate) fn sequences(&self) -> Vec<Sequence<'_>> {
        let (size, mut sequences) = (self.scene.position.size(), Vec::new());
        let groups = self.found.groups.iter();
        for Group { color, stones, case } in
            groups.filter(|group| self.point.is_some() || group.case.life == Life::Unsettled)
        {
            let (name, enemy) = (size.vertex(stones[0]), color.opponent());
            let doubt = if case.is_proved { "" } else { ", as far as was read" };
            let (defended, attacked) = match case.life {
                Life::Unsettled => (
                    if case.defence_is_ko { "gets a ko" } else { "is saved" },
                    if case.attack_is_ko { "has to fight a ko" } else { "is killed" },
                ),
                Life::Dead => ("dies anyway", "is killed"),
                Life::Seki => ("is in seki", "is in seki"),
                _ => ("lives", "lives anyway"),
            };
            for (first, outcome, moves) in
                [(*color, defended, &case.defence), (enemy, attacked, &case.attack)]
            {
                sequences.push(Sequence {
                    title: format!("{first} first: {name} {outcome}{doubt}"),
                    stones,
                    moves,
                });
            }
        }
        let asked = self
            .found
            .chains
            .iter()
            .filter(|chain| self.point.is_some_and(|point| chain.stones.contains(&point)));
        for Chain { color, stones, threat, .. } in asked {
            let name = size.vertex(stones[0]);
            for (first, outcome, line) in [
                (color.opponent(), "is captured", &threat.capture),
                (*color, "escapes", &threat.escape),
            ] {
                let is_new = |moves: &&Line| {
                    sequences.iter().all(|known| {
                        first_point(known.moves) != first_point(moves) || known.moves[0].0 != first
                    })
                };
                let new = line.as_ref().filter(is_new);
                sequences.extend(new.map(|moves| Sequence {
                    title: format!("{first} first: {name} {outcome}"),
                    stones,
                    moves,
                }));
            }
        }
        sequences.retain(|sequence| !sequence.moves.is_empty());
        sequences
    }

    /// The position, with the sequences that were read as variations.
    pub fn to_tree(&self) -> GameTree {
        self.tree(&self.sequences())
    }

    /// A row without values, which names the columns.
    pub fn blank_row() -> impl Serialize {
        Row::default()
    }

    pub(crate) fn tree(&self, sequences: &[Sequence<'_>]) -> GameTree {
        let position = &self.scene.position;
        let mut tree = GameTree::new(position.size());
        let root = tree.root();
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            tree.push_points(root.0, name, position.points_where(|&stone| stone == Some(color)));
        }
        for Sequence { title, stones, moves } in sequences {
            let mut tip = tree.add_node(root);
            tree.push_text(tip.0, "PL", moves[0].0.letter());
            tree.push_text(tip.0, "C", title);
            tree.push_points(tip.0, "TR", stones.iter().copied());
            for &(color, point) in *moves {
                tip = tree.add_move(tip, color, point);
            }
        }
        tree
    }
}

#[derive(Default, Serialize)]
struct Row {
    #[serde(rename = "move")]
    move_number: Option<u32>,
    chains: Option<Vec<Value>>,
    groups: Option<Vec<Value>>,
    eyes: Option<Vec<Value>>,
    cutting_points: Option<Vec<Value>>,
    answer: Option<Value>,
}

impl Serialize for Inspected {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (size, found) = (self.scene.position.size(), &self.found);
        let named =
            |points: [Option<Point>; 2]| points.map(|point| point.map(|point| size.vertex(point)));
        let chain = |chain: &Chain| {
            let [to_capture, to_escape] = named(chain.tactics());
            json!({
                "color": chain.color.letter(),
                "stones": size.vertices(&chain.stones),
                "liberties": size.vertices(&chain.liberties),
                "atari": chain.liberties.len() == 1,
                "group": chain.group,
                "to_capture": to_capture,
                "to_escape": to_escape,
            })
        };
        let group = |group: &Group| {
            let [to_live, to_kill] = named(group.vital_points());
            json!({
                "color": group.color.letter(),
                "stones": size.vertices(&group.stones),
                "status": group.case.life.key(),
                "to_live": to_live,
                "to_kill": to_kill,
                "by_ko": group.case.by_ko(),
                "proved": group.case.is_proved,
                "chance": group.case.chance.map(|chance| f64::from(chance) / 100.0),
            })
        };
        let answer = |answer: &Answer| {
            let line = answer.line.iter().map(|&(color, point)| {
                format!("{} {}", color.letter(), point.map_or("pass".into(), |at| size.vertex(at)))
            });
            json!({
                "move": first_point(&answer.line).map(|point| size.vertex(point)),
                "target": size.vertices(&answer.target),
                "outcome": answer.outcome(),
                "proved": answer.is_proved,
                "line": Vec::from_iter(line),
            })
        };
        let eyes = found.eyes.iter().map(|eye| {
            json!({"color": eye.color.letter(), "points": size.vertices(&eye.points), "real": !eye.is_false})
        });
        let cuts = found
            .cutting_points
            .iter()
            .map(|(point, color)| json!({"color": color.letter(), "point": size.vertex(*point)}));
        Row {
            move_number: Some(self.move_number),
            chains: Some(found.chains.iter().map(chain).collect()),
            groups: Some(found.groups.iter().map(group).collect()),
            eyes: Some(eyes.collect()),
            cutting_points: Some(cuts.collect()),
            answer: found.answer.as_ref().map(answer),
        }
        .serialize(serializer)
    }
}
