//! PandaNet's UGF and UGI.

use std::collections::{BTreeMap, HashMap};

use encoding_rs::{Encoding, SHIFT_JIS};

use super::{Flaws, PLAYERS, Read, add_player, new_game, numbered_lines, point_at, square};
use crate::go::{ByColor, Color, Point, Points, Size, rules};
use crate::record::{DateReading, Outcome, WonBy};
use crate::sgf::{GameTree, NodeIndex, Tree, escape};
use crate::text::charset_named;

const SECTIONS: [&str; 8] = [
    "[Header]",
    "[Remote]",
    "[Files]",
    "[Data]",
    "[Figure]",
    "[Comment]",
    "[ReviewNode]",
    "[ReviewComment]",
];

pub(super) fn charset(bytes: &[u8]) -> &'static Encoding {
    let named = super::byte_lines(bytes).take(40).find_map(|line| line.strip_prefix(b"Lang="));
    named.and_then(|name| charset_named(name.trim_ascii())).unwrap_or(SHIFT_JIS)
}

type Lines<'a> = [(u32, &'a str)];

fn section<'l, 'a>(lines: &'l Lines<'a>, name: &str) -> &'l Lines<'a> {
    let start = lines
        .iter()
        .position(|line| line.1.eq_ignore_ascii_case(name))
        .map_or(lines.len(), |at| at + 1);
    let is_title =
        |line: &(u32, &str)| SECTIONS.iter().any(|title| line.1.eq_ignore_ascii_case(title));
    lines[start..].split(is_title).next().unwrap_or_default()
}

struct Header<'a>(&'a Lines<'a>);

impl<'a> Header<'a> {
    fn value(&self, key: &str) -> &'a str {
        self.0
            .iter()
            .find_map(|line| line.1.strip_prefix(key)?.strip_prefix('='))
            .unwrap_or_default()
    }

    fn field(&self, key: &str, index: usize) -> &'a str {
        self.value(key).split(',').nth(index).unwrap_or_default().trim()
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = match self.field("Winner", 0) {
            "B" => Color::Black,
            "W" => Color::White,
            "D" => return Some(Outcome::Draw),
            "N" | "N1" | "O" | "A" => return Some(Outcome::Void),
            _ => return None,
        };
        Some(Outcome::Win(
            winner,
            match self.field("Winner", 1) {
                "C" => WonBy::Resignation,
                "T" => WonBy::Time,
                how if how.starts_with('F') => WonBy::Forfeit,
                how => Points::parse(how).map_or(WonBy::Unknown, WonBy::Points),
            },
        ))
    }

    fn describe(&self, tree: &mut GameTree) {
        for (properties, keys) in
            PLAYERS.into_iter().zip([["PlayerB", "BMemb1"], ["PlayerW", "WMemb1"]])
        {
            let key = keys[usize::from(self.field(keys[0], 0).is_empty())];
            add_player(tree, properties, self.field(key, 0), self.field(key, 1));
        }
        let text = |key| Some(self.value(key).trim_matches(',').to_owned());
        let rule = self.field("Rule", 0);
        let minutes = self
            .field("Ptime", 0)
            .split(';')
            .nth(1)
            .and_then(|minutes| minutes.parse::<u32>().ok());
        for (name, value) in [
            ("RU", Some(rules::preset(rule).map_or(rule, |rules| rules.sgf_name()).to_owned())),
            ("KM", Points::parse(self.field("Hdcp", 1)).map(|komi| komi.to_string())),
            (
                "HA",
                self.field("Hdcp", 0)
                    .parse::<u32>()
                    .ok()
                    .filter(|&stones| stones > 0)
                    .map(|stones| stones.to_string()),
            ),
            ("RE", self.outcome().map(|outcome| outcome.to_string())),
            ("DT", DateReading::of(self.field("Date", 0)).first().map(|date| date.to_string())),
            (
                "TM",
                minutes
                    .filter(|&minutes| minutes > 0)
                    .map(|minutes| (u64::from(minutes) * 60).to_string()),
            ),
            ("EV", text("Title")),
            ("PC", text("Place")),
            ("US", text("Writer")),
            ("CP", text("Copyright")),
            ("GC", text("Comment")),
        ] {
            tree.push_text(Tree::ROOT, name, &value.unwrap_or_default());
        }
    }
}

struct Reader<'f> {
    tree: GameTree,
    size: Size,
    counts_from_bottom: bool,
    flaws: &'f mut Flaws,
    comments: BTreeMap<NodeIndex, String>,
}

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<GameTree> {
    let lines: Vec<_> = numbered_lines(text)?.collect();
    let header = Header(section(&lines, "[Header]"));
    if header.0.is_empty() {
        return Err("a UGF record starts with `[Header]`, and this has none".into());
    }
    if !matches!(header.field("Crypt", 1), "" | "PLAIN_UGF_FILE") {
        return Err("this UGF record is encrypted".into());
    }
    let size = square(Some(header.value("Size")))?;
    let counts_from_bottom = header.value("CoordinateType") == "IGS";
    let mut reader =
        Reader { tree: new_game(size), size, counts_from_bottom, flaws, comments: BTreeMap::new() };
    header.describe(&mut reader.tree);
    if !lines.iter().any(|line| line.1.eq_ignore_ascii_case("[Data]")) {
        reader.flaws.add(lines.len() as u32, "the record has no `[Data]`; it may be cut short");
    }
    reader.moves(section(&lines, "[Data]"));
    if let Some(&(last, line)) =
        section(&lines, "[Data]").last().filter(|last| last.0 as usize == lines.len())
        && line.matches(',').count() == 2
    {
        reader.flaws.add(last, "the record ends inside this line; it may be cut short");
    }
    let played = reader.tree.last_node();
    let nodes = reader.review(section(&lines, "[ReviewNode]"));
    reader.comments(section(&lines, "[ReviewComment]"), ".Comment,", |id| nodes.get(&id).copied());
    reader.comments(section(&lines, "[Figure]"), ".Text,", |number| {
        (number <= played).then_some(number)
    });
    for (node, comment) in reader.comments {
        reader.tree.push_text(node, "C", &comment);
    }
    Ok(reader.tree)
}

impl Reader<'_> {
    /// From 1. Any point off the board is a pass.
    fn point(&self, x: i64, y: i64) -> Option<Point> {
        let y = if self.counts_from_bottom { i64::from(self.size.height()) - y } else { y - 1 };
        point_at(x - 1, y).filter(|&point| self.size.contains(point))
    }

    fn moves(&mut self, lines: &Lines<'_>) {
        let mut setup = ByColor::<Vec<Point>>::default();
        let mut turn = Color::Black;
        for &(number, line) in
            lines.iter().filter(|line| !line.1.is_empty() && !line.1.starts_with('#'))
        {
            let fields: Vec<&str> = line.splitn(4, ',').map(str::trim).collect();
            let color = match fields.get(1).map(|field| field.as_bytes()) {
                Some([b'B', ..]) => Some(Color::Black),
                Some([b'W', ..]) => Some(Color::White),
                Some(b"MK") => Some(turn),
                _ => None,
            };
            let (&[x @ b'A'..=b'Z', y @ b'A'..=b'Z'], Some(color), 3..) =
                (fields[0].as_bytes(), color, fields.len())
            else {
                self.flaws.unreadable(number, line);
                continue;
            };
            let point = self.point(i64::from(x - b'@'), i64::from(y - b'@'));
            if fields.get(2) == Some(&"0") && self.tree.last_node() == Tree::ROOT {
                setup[color].extend(point);
            } else {
                self.tree.push_move(self.tree.last_node(), number, color, point);
            }
            turn = color.opponent();
        }
        self.tree.push_points(Tree::ROOT, "AB", setup[Color::Black].iter().copied());
        self.tree.push_points(Tree::ROOT, "AW", setup[Color::White].iter().copied());
    }

    /// Adds the variations, and returns the node for each of the review's numbers.
    fn review(&mut self, lines: &Lines<'_>) -> HashMap<u32, NodeIndex> {
        let played = self.tree.last_node();
        let mut nodes = HashMap::from([(1, Tree::ROOT)]);
        let (mut tip, mut forks, mut added) = (Tree::ROOT, Vec::new(), Vec::new());
        for &(number, line) in lines.iter().filter(|line| !line.1.is_empty()) {
            let mut fields = line.split(',');
            let kind = fields.next().unwrap_or_default();
            let numbers: Vec<u32> =
                fields.take(4).map_while(|field| field.trim().parse().ok()).collect();
            match (kind, &numbers[..]) {
                ("VARIATION", _) => forks.push(tip),
                ("VARIATIONEND", _) => tip = forks.pop().unwrap_or(tip),
                ("NODE", &[id, 1..=2, _, _]) if forks.is_empty() && tip < played => {
                    tip += 1;
                    nodes.insert(id, tip);
                }
                ("NODE", &[id, color @ 1..=2, x, y]) => {
                    let played_here =
                        (Color::BOTH[color as usize - 1], self.point(x.into(), y.into()));
                    added.push((forks.len(), id, number, tip, played_here));
                    tip = played + added.len() as NodeIndex;
                }
                ("NODE", &[id, 0, _, _]) => drop(nodes.insert(id, tip)),
                _ => self.flaws.unreadable(number, line),
            }
        }
        // A line's own next move is written after the variations that branch off before it, but
        // must be the first child.
        let mut order: Vec<usize> = (0..added.len()).collect();
        order.sort_by_key(|&index| added[index].0);
        let mut renumbered = vec![Tree::ROOT; added.len()];
        for index in order {
            let (_, id, number, parent, (color, point)) = added[index];
            let parent = parent
                .checked_sub(played + 1)
                .map_or(parent, |earlier| renumbered[earlier as usize]);
            renumbered[index] = self.tree.push_move(parent, number, color, point);
            nodes.insert(id, renumbered[index]);
        }
        nodes
    }

    fn comments(
        &mut self,
        lines: &Lines<'_>,
        opener: &str,
        node_of: impl Fn(u32) -> Option<NodeIndex>,
    ) {
        let (mut node, mut labels) = (None, BTreeMap::<NodeIndex, Vec<Vec<u8>>>::new());
        for &(number, line) in lines {
            if let Some(id) = line.strip_prefix(opener) {
                let id = id.split(',').next().and_then(|id| id.trim().parse().ok());
                // A comment on a node that does not exist is kept at the root.
                node = Some(id.and_then(&node_of).unwrap_or(Tree::ROOT));
            } else if line.starts_with(".End") {
                node = None;
            } else if line.starts_with(".Fig,") {
                self.flaws.add(number, "this figure's moves are not read");
            } else if let Some((node, label)) = node.zip(line.strip_prefix(".#,")) {
                labels.entry(node).or_default().extend(self.label(label));
            } else if let Some(node) = node {
                self.comments.entry(node).or_default().extend([line, "\n"]);
            }
        }
        labels.into_iter().for_each(|(node, values)| self.tree.push(node, "LB", values));
    }

    fn label(&self, fields: &str) -> Option<Vec<u8>> {
        let mut fields = fields.splitn(3, ',');
        let mut line = || fields.next()?.trim().parse::<u8>().ok().map(i64::from);
        let point = self.point(line()?, line()?)?;
        Some([&point.letters()[..], b":", &escape(fields.next()?)].concat())
    }
}
