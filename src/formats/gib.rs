//! Tygem's GIB.

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, SHIFT_JIS};

use super::{
    Flaws, PLAYERS, Read, add_handicap, add_player, new_game, numbered_lines, point_at, square,
};
use crate::go::{Color, Points};
use crate::record::{DateReading, Outcome, Rank, WonBy};
use crate::sgf::{GameTree, Tree};

pub(super) fn charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let kinds = [("Korea", EUC_KR), ("China", GB18030), ("Taiwan", BIG5), ("Japan", SHIFT_JIS)];
    let is_named =
        |kind: &str| memchr::memmem::find(bytes, format!("GIBOKIND={kind}").as_bytes()).is_some();
    kinds.into_iter().find(|(kind, _)| is_named(kind)).map(|(_, encoding)| encoding)
}

struct Header<'a>(&'a str);

impl<'a> Header<'a> {
    fn entry(&self, key: &str) -> Option<&'a str> {
        let rest = self.0.split_once(&format!("\\[{key}="))?.1;
        Some(rest.split_once("\\]")?.0.trim()).filter(|value| !value.is_empty())
    }

    /// One of the comma-separated parts of an entry.
    fn part(&self, key: &str, prefix: &str) -> Option<&'a str> {
        self.entry(key)?.split(',').find_map(|part| part.trim().strip_prefix(prefix))
    }

    /// The header says most things three times, and any of them may be missing.
    fn number(&self, name: &str, tag: &str) -> Option<i32> {
        let places = [
            self.part("GAMEINFOMAIN", &format!("{name}:")),
            self.part("GAMETAG", tag),
            self.entry(&format!("GAME{name}")),
        ];
        places.into_iter().flatten().find_map(|text| text.parse::<i16>().ok()).map(i32::from)
    }

    fn outcome(&self) -> Option<Outcome> {
        let margin = self
            .number("ZIPSU", "Z")
            .map_or(WonBy::Unknown, |tenths| WonBy::Points(Points::from_hundredths(tenths * 10)));
        Some(match self.number("GRLT", "W") {
            Some(0) => Outcome::Win(Color::Black, margin),
            Some(1) => Outcome::Win(Color::White, margin),
            Some(3) => Outcome::Win(Color::Black, WonBy::Resignation),
            Some(4) => Outcome::Win(Color::White, WonBy::Resignation),
            Some(6) => Outcome::Win(Color::White, WonBy::Forfeit),
            Some(7) => Outcome::Win(Color::Black, WonBy::Time),
            Some(8) => Outcome::Win(Color::White, WonBy::Time),
            Some(255) => return None,
            _ => return Outcome::read(self.entry("GAMERESULT")?),
        })
    }

    fn player(&self, color: &str, tags: [&str; 2]) -> (&'a str, String) {
        let (letter, users) = (&color[..1], format!("{}USERINFO", &color[..1]));
        let full = self.entry(&format!("GAME{color}NAME"));
        if let Some((name, rank)) = full.and_then(|full| full.strip_suffix(')')?.rsplit_once('(')) {
            return (name, rank.to_owned());
        }
        let find = |key, tag| {
            self.part(&users, &format!("{letter}{key}:")).or_else(|| self.part("GAMETAG", tag))
        };
        let rank = find("LV", tags[1]).and_then(|level| match level.parse::<u8>().ok()? {
            level @ 0..=17 => Some(Rank::Kyu(18 - level)),
            level @ 18..=26 => Some(Rank::Dan(level - 17)),
            level @ 27..=35 => Some(Rank::Professional(level - 26)),
            _ => None,
        });
        (
            full.or_else(|| find("ID", tags[0])).unwrap_or_default(),
            rank.map(|rank| rank.to_string()).unwrap_or_default(),
        )
    }

    fn describe(&self, tree: &mut GameTree) {
        for (properties, (color, tags)) in
            PLAYERS.into_iter().zip([("BLACK", ["M:", "N:"]), ("WHITE", ["I:", "L:"])])
        {
            let (name, rank) = self.player(color, tags);
            add_player(tree, properties, name, &rank);
        }
        let tagged = self.part("GAMETAG", "C").map(|text| text.replace(':', "-"));
        let date = (self.entry("GAMEDATE").into_iter().chain(tagged.as_deref()))
            .filter_map(|text| DateReading::of(text).first())
            .find(|date| date.day > 0);
        let clock: Vec<u32> = self
            .part("GAMEINFOMAIN", "GTIME:")
            .unwrap_or_default()
            .split('-')
            .map_while(|part| part.parse().ok())
            .collect();
        let (main_time, overtime) = match clock[..] {
            [main, period, count] => {
                (Some(main.to_string()), (count > 0).then(|| format!("{count}x{period} byo-yomi")))
            }
            _ => (None, None),
        };
        let text = |key| self.entry(key).map(str::to_owned);
        // The unit of this reverse komi is not known, so it is only mentioned.
        let reverse_komi =
            self.number("DUM", "D").filter(|&dum| dum != 0).map(|dum| format!("Dum: {dum}"));
        let remarks: Vec<String> = text("GAMECOMMENT").into_iter().chain(reverse_komi).collect();
        for (name, value) in [
            (
                "KM",
                self.number("GONGJE", "G")
                    .map(|tenths| Points::from_hundredths(tenths * 10).to_string()),
            ),
            ("RE", self.outcome().map(|outcome| outcome.to_string())),
            ("DT", date.map(|date| date.to_string())),
            ("EV", text("GAMENAME")),
            ("PC", text("GAMEPLACE")),
            ("TM", main_time),
            ("OT", overtime),
            ("GC", Some(remarks.join("; "))),
        ] {
            tree.push_text(Tree::ROOT, name, &value.unwrap_or_default());
        }
    }
}

/// The counts that open the game part, and records such as `REM` that change nothing on the board.
fn is_bookkeeping(kind: &str) -> bool {
    let is_other_record = kind.len() == 3 && kind.bytes().all(|byte| byte.is_ascii_uppercase());
    kind.bytes().all(|byte| byte.is_ascii_digit())
        || (is_other_record && !matches!(kind, "STO" | "INI"))
}

pub(super) fn read(text: &str, flaws: &mut Flaws) -> Read<GameTree> {
    let (head, game) = text
        .split_once("\\GS")
        .ok_or("a GIB record has its moves after `\\GS`, and this has none")?;
    let head = if game.contains("STO+") { head.replace('+', " ") } else { head.to_owned() };
    let header = Header(&head);
    let size = square(header.part("GAMEINFOMAIN", "LINE:").filter(|&side| side != "0"))?;
    let mut tree = new_game(size);
    header.describe(&mut tree);
    let (mut turn, mut last_line) = (Color::Black, 1);
    for (number, line) in numbered_lines(text)?.skip_while(|line| !line.1.ends_with("\\GS")) {
        last_line = number;
        // Files that came through a web form have `+` for every space.
        let mut words = line.split([' ', '\t', '+']).filter(|word| !word.is_empty());
        let kind = &*words.next().unwrap_or_default().to_ascii_uppercase();
        let numbers: Vec<i64> = words.take(5).map_while(|word| word.parse().ok()).collect();
        let (color, point) = match (kind, &numbers[..]) {
            ("\\GE", _) => {
                let promised = header.number("TCNT", "TCNT").unwrap_or(0);
                if promised > 0 && tree.last_node() == Tree::ROOT {
                    flaws.add(
                        number,
                        format!("the header promises {promised} moves, but none was read"),
                    );
                }
                return Ok(tree);
            }
            ("INI", &[_, _, stones @ 0..=99, ..]) if tree.last_node() == Tree::ROOT => {
                add_handicap(&mut tree, size, stones as u32, number, flaws);
                turn = if stones < 2 { Color::Black } else { Color::White };
                continue;
            }
            ("STO", &[_, _, color @ 1..=2, x, y]) if point_at(x, y).is_some() => {
                (Color::BOTH[color as usize - 1], point_at(x, y))
            }
            ("SKI", _) => (turn, None),
            _ if is_bookkeeping(kind) || line.ends_with("\\GS") => continue,
            _ => {
                flaws.unreadable(number, line);
                continue;
            }
        };
        tree.push_move(tree.last_node(), number, color, point);
        turn = color.opponent();
    }
    flaws.add(last_line, "the record ends without `\\GE`; it may be cut short");
    Ok(tree)
}
