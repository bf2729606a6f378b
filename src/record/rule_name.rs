//! The grammar of `RU`: the name of a rule set among remarks, or KataGo's list of its fields.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::many1;
use nom::number::complete::recognize_float;
use nom::sequence::{preceded, terminated};

use super::spelling::{self, Parsed, digits, remark, word};
use crate::go::{Rules, rules};

/// What a text says of a rule set.
pub(crate) struct RuleName {
    pub rules: Cow<'static, Rules>,
    /// The name that we would write, if it says all that the text does.
    pub standard: Option<&'static str>,
}

impl RuleName {
    /// `None` unless the text names one rule set.
    pub fn read(text: &str) -> Option<RuleName> {
        let plain = |rules: &'static Rules| {
            // The British rules go by their association's initials as often as by their name.
            let standard = Some(rules.sgf_name()).filter(|_| text != "BGA");
            RuleName { rules: Cow::Borrowed(rules), standard }
        };
        if let Some(rules) = katago(text) {
            return Some(RuleName { rules: Cow::Owned(rules), standard: None });
        }
        rules::preset(text).map(plain).or_else(|| {
            let text = spelling::normalised(text);
            named(&text).map(plain).or_else(|| {
                Some(RuleName { rules: Cow::Borrowed(among_remarks(&text)?), standard: None })
            })
        })
    }
}

fn named(text: &str) -> Option<&'static Rules> {
    let (name, _) = opt(word("règle|règles|regle|правила")).parse(text).ok()?;
    rules::preset(name)
}

/// `Chinese, Pair go`, `AGA (Territory)` and `Japanese 1989`. A remark may be any words, but must not
/// name another rule set or an older form of this one.
fn among_remarks(text: &str) -> Option<&'static Rules> {
    let part = terminated(alt((remark, is_not(",;:/、([【"))), opt(word(",|;|:|/|、")));
    let parts = spelling::whole(many1(part), text)?;
    let parts = || parts.iter().flat_map(|part| part.split(" - ")).map(str::trim);
    // Away from the start, `ko` and `us` are words.
    let is_code = |text: &str| text.len() < 3;
    let rules = parts().enumerate().find_map(|(index, part)| {
        named(without_year(part)).filter(|_| index == 0 || !is_code(part))
    })?;
    let is_other = |word: &str| {
        ["tax", "ancient", "old", "还棋头"].contains(&word)
            || (!is_code(word) && named(word).is_some_and(|other| other != rules))
    };
    let mut remarks = parts().filter(|part| named(without_year(part)) != Some(rules));
    (!remarks.any(|part| is_other(part) || part.split(' ').any(is_other))).then_some(rules)
}

fn without_year(part: &str) -> &str {
    let is_year = |text| spelling::whole(digits(4..=4), text).is_some();
    match (part.split_once(' '), part.rsplit_once(' ')) {
        (Some((year, name)), _) | (_, Some((name, year))) if is_year(year) => name,
        _ => part,
    }
}

/// Fields of a rule set, with their values.
type Settings = &'static [(&'static str, &'static str)];

fn katago_setting(input: &str) -> Parsed<'_, Settings> {
    const SETTINGS: &[(&str, Settings)] = &[
        ("koSIMPLE", &[("ko", "basic")]),
        ("koPOSITIONAL", &[("ko", "positional")]),
        ("koSITUATIONAL", &[("ko", "situational")]),
        ("scoreAREA", &[]),
        ("scoreTERRITORY", &[("cleanup-phases", "true"), ("bent-four", "played-out")]),
        ("taxNONE", &[("seki-eyes", "true")]),
        ("taxSEKI", &[("seki-eyes", "false")]),
        ("taxALL", &[("seki-eyes", "false"), ("group-tax", "true")]),
        ("sui0", &[("suicide", "forbidden")]),
        ("sui1", &[("suicide", "multi-stone")]),
        ("button0", &[]),
        ("button1", &[("button", "true")]),
        ("whb0", &[]),
        ("whbN-1", &[("compensation", "n-1")]),
        ("whbN", &[("compensation", "n")]),
        ("fpok0", &[]),
        ("fpok1", &[("friendly-pass", "true")]),
    ];
    let found = SETTINGS.iter().find_map(|&(word, set)| Some((input.strip_prefix(word)?, set)));
    // `KM` has the komi.
    found.map_or_else(|| value(&[][..], preceded(tag("komi"), recognize_float)).parse(input), Ok)
}

/// KataGo's spelling, as in `koSIMPLEscoreAREAtaxNONEsui0whbN`.
fn katago(text: &str) -> Option<Rules> {
    // KataGo alone runs the names together. It takes off the stones in pass-alive territory, which
    // the authors' text does not.
    if text == "TrompTaylor" {
        let rules = rules::preset(text)?.clone();
        return Some(Rules { remove_dead: true, friendly_pass: false, ..rules });
    }
    if !(text.starts_with("ko") && text.contains("score")) {
        return None;
    }
    let (_, settings) = all_consuming(many1(katago_setting)).parse(text).ok()?;
    let base = if text.contains("scoreTERRITORY") { "japanese" } else { "new-zealand" };
    let mut rules = Rules {
        name: text.to_owned().into(),
        friendly_pass: false,
        ..rules::preset(base)?.clone()
    };
    for (key, value) in settings.into_iter().flatten() {
        rules.set(key, value).ok()?;
    }
    Some(rules)
}
