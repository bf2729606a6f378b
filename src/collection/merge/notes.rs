//! Carries the comments, marks and other notes of a copy's node over to the keeper's.

use std::collections::{BTreeMap, HashSet};

use crate::go::Point;
use crate::sgf::damage::hex;
use crate::sgf::spec::{self, Role};
use crate::sgf::value::Rectangle;
use crate::sgf::{GameTree, Id, NodeId, NodeIndex, Property, Tree, escape, unescaped_text};

/// A point has at most one of these.
const SHAPES: [&str; 5] = ["TR", "SQ", "CR", "MA", "SL"];
/// A position has one verdict on its move, one on the board, and one count.
const RIVALS: [&[&str]; 3] = [&["BM", "TE", "DO", "IT"], &["GB", "GW", "DM", "UC"], &["TB", "TW"]];
const CLOCKS: [&str; 4] = ["BL", "WL", "OB", "OW"];
/// These describe a file, or are Fox's clock, and say nothing of the game.
const OF_THE_FILE: [&str; 10] = ["XA", "XD", "XH", "XR", "XS", "TC", "TT", "RL", "RN", "MULTIGOGM"];

/// Moves text into the keeper, which it does only between charsets that are known.
pub(super) struct Carrier<'k> {
    takes_utf8: bool,
    /// The keeper's values outside ASCII, as they are written.
    own: HashSet<&'k [u8]>,
}

fn is_note(property: &Property<'_>) -> bool {
    !spec::is_header(property.id())
        && !matches!(property.id(), Id::B | Id::W | Id::AB | Id::AW | Id::AE)
}

impl<'k> Carrier<'k> {
    pub fn to(keeper: Tree<'k>) -> Carrier<'k> {
        let values = keeper.value_spans().map(|span| &keeper.source()[span.range()]);
        let takes_utf8 = keeper.charset().encoding == encoding_rs::UTF_8 || keeper.has_sure_text();
        Carrier { takes_utf8, own: values.filter(|value| !value.is_ascii()).collect() }
    }

    pub fn takes(&self, copy: Tree<'_>, raw: &[u8]) -> bool {
        raw.is_ascii() || (self.takes_utf8 && !copy.is_guessed(raw))
    }

    /// Whether each of the copy's comments can be carried over, or is there already.
    pub fn takes_notes_of(&self, copy: Tree<'_>) -> bool {
        let properties = copy.detailed_nodes().iter().flat_map(|&node| copy.properties(node));
        let texts = properties.filter(|property| matches!(property.id(), Id::C | Id::N | Id::LB));
        texts
            .flat_map(|text| text.raw_values())
            .all(|raw| self.takes(copy, raw) || self.own.contains(raw))
    }

    /// A value as `XO` keeps it: its text, and how that is written.
    pub fn original(&self, copy: Tree<'_>, name: &str, raw: &[u8]) -> (String, Vec<u8>) {
        let written = match self.takes(copy, raw) && copy.charset().decodes(raw) {
            true => [name.as_bytes(), b":", &copy.charset().in_utf8(raw)].concat(),
            false => format!("{name}-hex:{}", hex(raw)).into_bytes(),
        };
        (unescaped_text(&written).into(), written)
    }
}

/// Moves the keeper to UTF-8, if it is to gain values that need that.
pub(super) fn prepare(tree: &mut GameTree, values: &[Vec<u8>]) {
    if values.iter().any(|value| !value.is_ascii()) {
        tree.admit_utf8();
    }
}

/// A position, whichever of the nodes that show it is meant.
pub(super) type Position = u32;

/// The new values of each property of a node.
type Gains = Vec<(String, Vec<Vec<u8>>)>;

#[derive(Default)]
pub(super) struct Notes {
    /// What the keeper has at each position: a property's name with a line, a point or a value,
    /// and the names of the places that only one value can take.
    known: HashSet<(Position, String, String)>,
    /// They are written at the end, so that a node which gains much is written once.
    waiting: BTreeMap<NodeIndex, Gains>,
}

fn words(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn letters(point: Point) -> String {
    point.letters().into_iter().map(char::from).collect()
}

/// One thing that a property says.
struct Item<'p> {
    text: String,
    /// What no other item may take at the same position.
    seat: Option<String>,
    /// How it is written, unless that is its text.
    raw: Vec<&'p [u8]>,
}

fn items<'p>(property: &Property<'p>, tree: Tree<'_>) -> Vec<Item<'p>> {
    let name = property.name();
    let each = property.raw_values().filter(|raw| !raw.is_empty());
    let listed = |raw: &'p [u8], seat: Option<String>| Item {
        text: tree.charset().text(raw).into(),
        seat,
        raw: vec![raw],
    };
    match &*name {
        name if SHAPES.contains(&name) => {
            let points = each.filter_map(Rectangle::read).flat_map(Rectangle::points).map(letters);
            points
                .map(|text| Item { seat: Some(format!("shape {text}")), text, raw: Vec::new() })
                .collect()
        }
        "LB" => each
            .map(|raw| {
                listed(raw, Some(format!("label {}", raw[..raw.len().min(2)].escape_ascii())))
            })
            .collect(),
        "AR" | "LN" | "XO" => each.map(|raw| listed(raw, None)).collect(),
        name => {
            let seat = RIVALS
                .iter()
                .find(|rivals| rivals.contains(&name))
                .map_or(name, |rivals| rivals[0]);
            let text = Vec::from_iter(property.texts()).join("\n");
            vec![Item { text, seat: Some(seat.to_owned()), raw: property.raw_values().collect() }]
        }
    }
}

impl Notes {
    pub fn learn(&mut self, tree: Tree<'_>, node: NodeIndex, at: Position) {
        for property in tree.properties(node).filter(is_note) {
            if property.id() == Id::C {
                property.texts().for_each(|comment| self.learn_comment(&comment, at));
                continue;
            }
            for Item { text, seat, .. } in items(&property, tree) {
                self.known.extend(seat.map(|seat| (at, String::new(), seat)));
                self.known.insert((at, property.name().into(), text));
            }
        }
    }

    fn learn_comment(&mut self, comment: &str, at: Position) {
        self.known.extend(comment.lines().map(|line| (at, "C".to_owned(), words(line))));
    }

    fn gain(&mut self, node: NodeId, name: &str, values: impl IntoIterator<Item = Vec<u8>>) {
        let gains = self.waiting.entry(node.0).or_default();
        match gains.iter_mut().find(|gain| gain.0 == name) {
            Some(gain) => gain.1.extend(values),
            None => gains.push((name.to_owned(), values.into_iter().collect())),
        }
    }

    /// Each paragraph without the lines at its start that are known, as a chat grows at its end.
    fn news_in(&self, comment: &str, at: Position) -> String {
        let is_new = |line: &&str| {
            !line.trim().is_empty() && !self.known.contains(&(at, "C".to_owned(), words(line)))
        };
        let paragraphs = comment.split("\n\n").filter_map(|paragraph| {
            let lines: Vec<_> = paragraph.lines().collect();
            Some(lines[lines.iter().position(is_new)?..].join("\n"))
        });
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }

    fn keep(&mut self, (text, raw): (String, Vec<u8>), to: NodeId, at: Position) -> bool {
        let is_new = self.known.insert((at, "XO".to_owned(), text));
        is_new.then(|| self.gain(to, "XO", [raw])).is_some()
    }

    /// Returns whether the keeper's node has gained anything. Only a new node takes the clocks.
    pub fn carry(
        &mut self,
        (copy, from): (Tree<'_>, NodeIndex),
        (to, at, is_new): (NodeId, Position, bool),
        carrier: &Carrier<'_>,
    ) -> bool {
        let (mut has_gained, mut seats) = (false, Vec::new());
        for property in copy.properties(from).filter(is_note) {
            let (name, role) = (property.name(), spec::of(property.id()).map(|spec| spec.role));
            let is_out_of_place =
                !is_new && (CLOCKS.contains(&&*name) || role == Some(Role::Setup));
            let is_stand_in = from == Tree::ROOT && role == Some(Role::Move);
            if is_out_of_place || is_stand_in || OF_THE_FILE.contains(&&*name) {
                continue;
            }
            if property.id() == Id::C {
                for raw in property.raw_values().filter(|raw| carrier.takes(copy, raw)) {
                    let comment = copy.charset().text(raw);
                    let news = self.news_in(&comment, at);
                    if !news.is_empty() {
                        let is_whole = news.trim() == comment.trim();
                        self.gain(
                            to,
                            "C",
                            [if is_whole {
                                copy.charset().in_utf8(raw).into()
                            } else {
                                escape(&news)
                            }],
                        );
                        self.learn_comment(&news, at);
                        has_gained = true;
                        if !copy.charset().decodes(raw) {
                            self.keep(carrier.original(copy, "C", raw), to, at);
                        }
                    }
                }
                continue;
            }
            // A private property in the root could change how the whole record is read.
            let is_foreign = from == Tree::ROOT && role.is_none();
            for Item { text, seat, raw } in items(&property, copy) {
                let key = (at, name.to_string(), text);
                if self.known.contains(&key)
                    || raw.iter().any(|raw| !carrier.takes(copy, raw) && carrier.own.contains(raw))
                {
                    continue;
                }
                let raw = if raw.is_empty() { vec![key.2.as_bytes()] } else { raw };
                let seat = seat.map(|seat| (at, String::new(), seat));
                let is_damage = property.id() == Id::XO
                    && ["cut", "unread"].iter().any(|mark| key.2.starts_with(mark));
                let has_room = !is_foreign
                    && !is_damage
                    && seat.as_ref().is_none_or(|seat| !self.known.contains(seat));
                if has_room && raw.iter().all(|raw| carrier.takes(copy, raw)) {
                    self.gain(to, &name, raw.iter().map(|raw| copy.charset().in_utf8(raw).into()));
                    // `TB` and `TW` come together, so the seats are taken once the node is done.
                    seats.extend(seat);
                    has_gained = self.known.insert(key);
                } else {
                    for raw in raw.into_iter().filter(|&raw| raw != b"cut:") {
                        has_gained |= self.keep(carrier.original(copy, &name, raw), to, at);
                    }
                }
            }
        }
        self.known.extend(seats);
        has_gained
    }

    pub fn write(self, tree: &mut GameTree) {
        for (node, gains) in self.waiting {
            for (name, mut values) in gains {
                prepare(tree, &values);
                let is_comment = name == "C";
                let joined = |values: Vec<Vec<u8>>| {
                    if is_comment { vec![values.join(&b"\n\n"[..])] } else { values }
                };
                tree.rewrite(node, |property| {
                    (property.name() == name && !values.is_empty()).then(|| {
                        let own = property
                            .raw_values()
                            .filter(|raw| !raw.trim_ascii().is_empty())
                            .map(Vec::from);
                        (name.clone(), joined(own.chain(values.drain(..)).collect()))
                    })
                });
                if !values.is_empty() {
                    tree.push(node, &name, joined(values));
                }
            }
        }
    }
}
