//! The grammar of results, in SGF's spelling and in English, Chinese, Japanese and Korean.
//!
//! A result is a few clauses, each of which starts with a colour: `White resigned, Black wins`.
//! They must agree on the winner and on how the game was won. Remarks in brackets may follow.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::many0;
use nom::sequence::preceded;

use super::amount::{Amount, Unit, amount};
use super::outcome::{Outcome, WonBy};
use super::spelling::{self, Parsed, meaning, number, remark, word};
use crate::go::{Color, Points, Size};

/// What a text says of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResultReading {
    pub outcome: Outcome,
    /// The margin is a number without a unit, which a dialect may mean otherwise.
    pub is_bare_number: bool,
    /// The margin was a whole number of stones, and has been doubled.
    pub is_in_whole_stones: bool,
    /// The standard spelling would leave something out, such as a remark.
    pub says_more: bool,
}

impl ResultReading {
    /// `None` unless all of the text is understood. The board tells a total from a margin.
    pub fn of(text: &str, size: Size) -> Option<ResultReading> {
        standard(text).or_else(|| ResultReading::of_words(text, size))
    }

    fn of_words(text: &str, size: Size) -> Option<ResultReading> {
        let text = spelling::normalised(text);
        let (said, remarks, _) =
            spelling::whole((statement(size), many0(remark), opt(word(".|。|!"))), &text)?;
        remarks.iter().try_fold(said.reading()?, |main, remark| with_remark(main, remark, size))
    }

    fn plain(outcome: Outcome) -> ResultReading {
        ResultReading {
            outcome,
            is_bare_number: false,
            is_in_whole_stones: false,
            says_more: false,
        }
    }
}

/// Nearly every record has one of these, and they need no normalising.
fn standard(text: &str) -> Option<ResultReading> {
    let (winner, how) = match text.as_bytes() {
        [b'B' | b'b'] => (Color::Black, ""),
        [b'W' | b'w'] => (Color::White, ""),
        [b'B', b'+', ..] => (Color::Black, &text[2..]),
        [b'W', b'+', ..] => (Color::White, &text[2..]),
        b"0" | b"Jigo" => return Some(ResultReading::plain(Outcome::Draw)),
        b"Void" => return Some(ResultReading::plain(Outcome::Void)),
        b"Unfinished" => {
            return Some(ResultReading { says_more: true, ..ResultReading::plain(Outcome::Void) });
        }
        b"?" => return Some(ResultReading::plain(Outcome::Unknown)),
        _ => return None,
    };
    let won_by = match how {
        "R" | "Resign" => WonBy::Resignation,
        "T" | "Time" => WonBy::Time,
        "F" | "Forfeit" => WonBy::Forfeit,
        "" => WonBy::Unknown,
        _ => WonBy::Points(Points::parse(how).filter(|_| !how.starts_with('-'))?),
    };
    let is_bare_number = matches!(won_by, WonBy::Points(_));
    Some(ResultReading { is_bare_number, ..ResultReading::plain(Outcome::Win(winner, won_by)) })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phrase {
    Won,
    Lost,
    /// `resigned`: the player has lost.
    GaveUp(WonBy),
    /// `超时`: the player has lost, unless the clause says that he won that way.
    Fault(WonBy),
    /// `by` and `中押し`: the player has won, if nothing else is said.
    By(Option<WonBy>),
    /// `time`: it does not tell who won.
    Way(WonBy),
    Margin(Amount),
    /// All the stones and territory of one player.
    Total,
    Jigo,
    /// No result, and whether `Void` says as much.
    Void(bool),
    Unknown,
    /// Something that the standard has no spelling for, such as a win by a referee's decision.
    Detail,
    Pause,
    Filler,
}

const PHRASES: &[(&str, Phrase)] = {
    use Phrase::*;
    use WonBy::{Forfeit, Resignation, Time};
    &[
        ("wins|win|won|beats|beat|defeats|is the winner|victory", Won),
        ("胜|勝|勝ち|获胜|獲勝|胜出|勝出|胜利|勝利|取胜|赢|贏|승|승리|이김|이겼다", Won),
        ("loses|lose|lost|loss|负|負|負け|败|敗|敗北|输|輸|落败|告负|패|패배|짐", Lost),
        ("resigns|resigned|gives up|gave up", GaveUp(Resignation)),
        ("times out|timed out|out of time|ran out of time|runs out of time", GaveUp(Time)),
        ("forfeits|forfeited|disqualified|defaulted", GaveUp(Forfeit)),
        ("认输|認輸|认负|投了|投子|投降|투료", Fault(Resignation)),
        ("超时|超時|时间到|時間切れ|時間切|切れ|시간초과|시간 초과", Fault(Time)),
        ("反則|反则|犯规|犯規|违规|弃权|棄權|棄権|失格|반칙|기권|실격", Fault(Forfeit)),
        ("by", By(None)),
        ("中押|中押し|불계", By(Some(Resignation))),
        ("r|res|resign|resignation|中盘|中盤", Way(Resignation)),
        ("t|time|timeout|time out|time-out|时间|時間|시간", Way(Time)),
        ("f|v|forfeit|forfeiture|default|foul|illegal|illegal move|no show", Way(Forfeit)),
        ("disqualification|disconnection|walkover|不戦|不战|不戰|부전|몰수", Way(Forfeit)),
        ("jigo|draw|drawn|tie|tied|ties|d+|和|和棋|和局|平局|持碁|持|ジゴ|じご|芇", Jigo),
        ("引き分け|引分|무승부|빅", Jigo),
        ("void", Void(true)),
        (
            "no result|unfinished|left unfinished|suspended|adjourned|not played|both lost",
            Void(false),
        ),
        ("無勝負|无胜负|無効|无效|打掛|打掛け|打ち掛け|打挂|未完|무효", Void(false)),
        ("unknown|不明|不详|不詳|未知|미상", Unknown),
        // Programs agreed on the winner, or a referee judged the game.
        ("aw|j|bye|decision|judgment|judgement|agreement|判定|판정", Detail),
        ("points|score|count|counting|数子|点目|계가", Detail),
        ("triple ko|quadruple ko|長生|长生", Detail),
        (",|;|:|.|!|、|。|- |– |— ", Pause),
        (
            "the|a|an|game|is|was|has|on|in|with|to|of|over|against|and|so|because|as|due to|'s",
            Filler,
        ),
        ("の|が|は|で|し|して|により|による|です|以|因|判|于|於|了|의|로|으로", Filler),
    ]
};

const COLORS: &[(&str, Color)] = &[
    // The Korean particle is also the numeral 2, so a space must follow it.
    ("black|b|黑|黒|黑方|黑棋|黒番|先番|执黑|執黑|흑|흑번|흑이 ", Color::Black),
    ("white|w|白|白方|白棋|白番|执白|執白|백|백번|백이 ", Color::White),
];

/// The length of the game: `after 150 moves`, `共250手`, `215手完`.
fn length(input: &str) -> Parsed<'_, ()> {
    let lead = || opt(word("after|in|at|on|共|全|第|총"));
    let counted = (lead(), number, word("moves|手|수"), opt(word("完|止|まで|迄|以下略|끝|만에")));
    alt((value((), counted), value((), (lead(), word("move"), number)))).parse(input)
}

fn phrase<'a>(size: Size) -> impl Parser<&'a str, Output = Phrase, Error = ()> {
    // A winner has about half the board, and a margin of a third of it is all but unknown.
    let least_total = Points::whole(size.area() as i32 / 3);
    let counted = (opt(word("+")), amount, opt(word("?"))).map(move |(_, amount, doubt)| {
        match (amount.unit, amount.value) {
            (Some(Unit::Stones), Some(stones)) if stones >= least_total => Phrase::Total,
            _ => {
                Phrase::Margin(Amount { value: amount.value.filter(|_| doubt.is_none()), ..amount })
            }
        }
    });
    // These start with a numeral, and are no margins.
    let cycle = word("三劫|四劫|三コウ|삼패");
    alt((value(Phrase::Detail, length), value(Phrase::Detail, cycle), counted, meaning(PHRASES)))
}

struct Clause {
    color: Color,
    /// `B+` and `Winner: Black` name the winner before any phrase does.
    is_winner: bool,
    phrases: Vec<Phrase>,
}

struct Statement {
    /// What comes before the first colour.
    lead: Vec<Phrase>,
    clauses: Vec<Clause>,
}

fn statement<'a>(size: Size) -> impl Parser<&'a str, Output = Statement, Error = ()> {
    let announced =
        || preceded((word("winner|won by|胜者|勝者|승자"), opt(word(":|is"))), meaning(COLORS));
    let head = alt((
        announced().map(|color| (color, true, false)),
        (meaning(COLORS), opt(word("+|+?")))
            .map(|(color, sign)| (color, sign.is_some(), sign == Some("+?"))),
    ));
    let phrases = move || many0(preceded(nom::combinator::not(announced()), phrase(size)));
    let clause = (head, phrases()).map(|((color, is_winner, is_vague), mut phrases)| {
        phrases.extend(is_vague.then_some(Phrase::Detail));
        Clause { color, is_winner, phrases }
    });
    (phrases(), many0(clause)).map(|(lead, clauses)| Statement { lead, clauses })
}

/// The one value that all agree on, if there is any. The outer `None` is a disagreement.
fn agreed<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<Option<T>> {
    let mut values = values.into_iter();
    let first = values.next();
    values.all(|other| Some(other) == first).then_some(first)
}

impl Clause {
    fn has(&self, is_wanted: impl Fn(&Phrase) -> bool) -> bool {
        self.phrases.iter().any(is_wanted)
    }

    /// The winner, if the clause tells. The outer `None` is a contradiction.
    fn winner(&self, is_alone: bool) -> Option<Option<Color>> {
        let won = self.is_winner || self.phrases.contains(&Phrase::Won);
        let lost = self.has(|phrase| matches!(phrase, Phrase::Lost | Phrase::GaveUp(_)));
        let is_at_fault = self.has(|phrase| matches!(phrase, Phrase::Fault(_)));
        let is_implied = is_alone
            && self.has(|phrase| matches!(phrase, Phrase::By(_)))
            && self.has(|phrase| phrase.way().is_some());
        match (won, lost) {
            // `B+Resigned` names the winner first, as `B+R` does.
            (true, true) if self.is_winner && !self.phrases.contains(&Phrase::Lost) => {
                Some(Some(self.color))
            }
            (true, true) => None,
            (true, false) => Some(Some(self.color)),
            _ if lost || is_at_fault => Some(Some(self.color.opponent())),
            _ => Some(is_implied.then_some(self.color)),
        }
    }

    /// Whether this goes on from the clause before it, as in `Black beats White by 3`.
    fn is_object_of(&self, before: &Clause) -> bool {
        self.color != before.color
            && before.phrases.last().is_some_and(|&last| last != Phrase::Pause)
    }
}

impl Phrase {
    /// How the game was won, and whether that is a bare number.
    fn way(&self) -> Option<(WonBy, bool)> {
        match *self {
            Phrase::GaveUp(way) | Phrase::Fault(way) | Phrase::Way(way) => Some((way, false)),
            Phrase::By(way) => Some((way?, false)),
            Phrase::Jigo => Some((WonBy::Points(Points::ZERO), false)),
            Phrase::Margin(Amount { value: None, .. }) => Some((WonBy::Unknown, false)),
            Phrase::Margin(Amount { value: Some(margin), unit }) => {
                let worth = if unit == Some(Unit::Stones) { 2 } else { 1 };
                Some((WonBy::Points(margin * worth), unit.is_none()))
            }
            _ => None,
        }
    }

    /// A whole number without a unit, which away from its verb may count anything.
    fn is_any_number(&self) -> bool {
        matches!(self.way(), Some((WonBy::Points(number), true)) if number.fraction() == 0)
    }
}

impl Statement {
    fn phrases(&self) -> impl Iterator<Item = &Phrase> + Clone {
        self.lead.iter().chain(self.clauses.iter().flat_map(|clause| &clause.phrases))
    }

    fn winner(&self) -> Option<Color> {
        let mut winners = Vec::new();
        for (index, clause) in self.clauses.iter().enumerate() {
            let is_object = || index > 0 && clause.is_object_of(&self.clauses[index - 1]);
            match clause.winner(self.clauses.len() == 1)? {
                Some(winner) => winners.push(winner),
                None if clause.phrases.contains(&Phrase::Total) => {}
                None if !winners.is_empty() && is_object() => {}
                None => return None,
            }
        }
        agreed(winners)?
    }

    /// How the game was won. The outer `None` is a disagreement.
    fn way(&self) -> Option<Option<(WonBy, bool)>> {
        let mut pairs = self.phrases().zip(self.phrases().skip(1));
        let is_astray = self.lead.iter().any(Phrase::is_any_number)
            || pairs.any(|(before, phrase)| *before == Phrase::Pause && phrase.is_any_number());
        agreed(self.phrases().filter_map(Phrase::way)).filter(|_| !is_astray)
    }

    /// A result that nobody won.
    fn without_winner(&self) -> Option<Outcome> {
        let outcomes = self.lead.iter().filter_map(|phrase| match phrase {
            Phrase::Jigo => Some(Some(Outcome::Draw)),
            Phrase::Margin(Amount { value: Some(Points::ZERO), .. }) => Some(Some(Outcome::Draw)),
            Phrase::Void(_) => Some(Some(Outcome::Void)),
            Phrase::Unknown => Some(Some(Outcome::Unknown)),
            Phrase::By(None) | Phrase::Detail | Phrase::Pause | Phrase::Filler => None,
            _ => Some(None),
        });
        agreed(outcomes)??
    }

    fn reading(&self) -> Option<ResultReading> {
        let says_more = self.phrases().any(|phrase| {
            matches!(phrase, Phrase::Detail | Phrase::Total | Phrase::Void(false))
                || matches!(phrase.way(), Some((WonBy::Unknown, _)))
        });
        if self.clauses.is_empty() {
            return Some(ResultReading {
                says_more,
                ..ResultReading::plain(self.without_winner()?)
            });
        }
        let is_stray_verb = |phrase: &Phrase| matches!(phrase, Phrase::Won | Phrase::Lost);
        if self.lead.iter().any(is_stray_verb)
            || self.phrases().any(|phrase| matches!(phrase, Phrase::Void(_) | Phrase::Unknown))
        {
            return None;
        }
        let (won_by, is_bare_number) = self.way()?.unwrap_or((WonBy::Unknown, false));
        Some(ResultReading {
            outcome: Outcome::Win(self.winner()?, won_by),
            is_bare_number,
            is_in_whole_stones: self.phrases().any(|phrase| {
                matches!(phrase, Phrase::Margin(Amount { value: Some(stones), unit: Some(Unit::Stones) }) if stones.fraction() == 0)
            }),
            says_more,
        })
    }
}

/// A remark may tell what the result leaves open. One that contradicts it makes it unknown.
fn with_remark(main: ResultReading, remark: &str, size: Size) -> Option<ResultReading> {
    let main = ResultReading { says_more: true, ..main };
    let said = spelling::whole(statement(size), remark);
    let may_be_overruled = !matches!(main.outcome, Outcome::Win(_, WonBy::Time | WonBy::Forfeit));
    if said.is_none() && may_be_overruled && (remark == "子" || has_word(remark, OVERRULING)) {
        return None;
    }
    let told = said.as_ref().and_then(Statement::reading).map(|reading| reading.outcome);
    let outcome = match (main.outcome, told) {
        (
            Outcome::Draw,
            Some(Outcome::Win(winner, WonBy::Unknown | WonBy::Points(Points::ZERO))),
        ) => Outcome::Win(winner, WonBy::Points(Points::ZERO)),
        // It may give the jigo to one player, in words that we do not know.
        (Outcome::Draw, _) if COLORS.iter().any(|color| has_word(remark, color.0)) => return None,
        // The loser on time or by forfeit may well have been ahead.
        (Outcome::Win(_, WonBy::Time | WonBy::Forfeit), _) => return Some(main),
        (Outcome::Win(winner, _), Some(Outcome::Win(other, _))) if winner != other => return None,
        (Outcome::Win(winner, WonBy::Unknown), _) => {
            let is_of_this_win = |said: &Statement| said.clauses.is_empty() || told.is_some();
            let way = said.filter(is_of_this_win).and_then(|said| said.way()?);
            let (won_by, is_bare_number) = way.unwrap_or((WonBy::Unknown, false));
            return Some(ResultReading {
                outcome: Outcome::Win(winner, won_by),
                is_bare_number,
                ..main
            });
        }
        _ => return Some(main),
    };
    Some(ResultReading { outcome, ..main })
}

/// A remark that is not understood and has one of these may overturn the result, or give its unit.
const OVERRULING: &str = "or|won after|b+|w+|reversed|overturned|annulled|zi|改判|判负|取消";

fn has_word(text: &str, words: &'static str) -> bool {
    let mut before = ' ';
    text.char_indices().any(|(at, letter)| {
        let starts_word = !std::mem::replace(&mut before, letter).is_ascii_alphabetic();
        starts_word && word(words)(&text[at..]).is_ok()
    })
}

impl Outcome {
    /// `None` unless all of the text is understood. A margin is as written, unless it names stones.
    pub(crate) fn read(text: &str) -> Option<Outcome> {
        Some(ResultReading::of(text, Size::STANDARD)?.outcome)
    }
}

#[test]
fn the_short_way_reads_as_the_grammar_does() {
    for text in ["Jigo", "Void", "Unfinished", "B+R", "W+2.5", "W+Time"] {
        assert!(
            standard(text).is_some()
                && standard(text) == ResultReading::of_words(text, Size::STANDARD),
            "{text}"
        );
    }
}
