//! Knows the cells that a spreadsheet has made of something else, in any of its languages.

use std::sync::LazyLock;

use regex_lite::Regex;

/// As spreadsheets shorten them in English, and then in the other languages of Europe.
const MONTHS: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec|\
    jän|mär|mrz|mai|okt|dez|mrt|mei|maj|des|\
    janv|févr|mars|avr|juin|juil|août|déc|\
    ene|abr|ago|dic|fev|set|out|gen|mag|giu|lug|ott|ian|iun|iul|\
    sty|lut|kwi|cze|lip|sie|wrz|paź|lis|gru|febr|márc|ápr|máj|jún|júl|szept|\
    oca|şub|nis|haz|tem|ağu|eyl|eki|kas|ara|\
    янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек|\
    січ|лют|бер|кві|тра|чер|лип|сер|вер|жов|лис|гру";

fn whole(forms: &[&str]) -> Regex {
    let forms = forms.join("|").replace("MONTH", &format!(r"(?:{MONTHS})\.?"));
    Regex::new(&format!("^(?:{forms})$")).expect("the patterns are fixed")
}

/// What no person writes: a day without its year, as `1-2` becomes, and a number cut short.
static MADE: LazyLock<Regex> = LazyLock::new(|| {
    whole(&[
        r"\d\d?(?:[-/]|\. ?)MONTH(?:[-/. ]\d{2,4})?",
        r"MONTH[-/.]\d\d",
        r"\d\d?[月월] ?\d\d?[日일]",
        r"\d(?:[.,]\d+)?e\+\d\d",
        r"err:\d{3}",
        r"#{3,}",
    ])
});

/// A whole date may be the name of a game, but never that of a player or a round.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    const TIME: &str = r"(?:[ t]\d\d?:\d\d(?::\d\d)?(?: [ap]m)?)?";
    let dates = [
        r"(?:19|20)\d\d(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)\d\d?\.?",
        r"\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)(?:19|20)\d\d",
        r"\d\d?/\d\d?/\d\d",
        r"\d\d[-.]\d\d[-.]\d\d",
        r"\d{4}[年년] ?\d\d?[月월](?: ?\d\d?[日일])?",
    ];
    whole(&[&format!("(?:{}){TIME}", dates.join("|")), r"\d\d?:\d\d:\d\d(?: [ap]m)?"])
});

/// As in `#NAME?`, `#WERT!`, `#ИМЯ?` and `#N/A`.
fn is_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|word| {
        let is_shouted = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
        let is_missing = ["NV", "NB"].contains(&word) || word.chars().nth(1) == Some('/');
        is_shouted && (word.ends_with(['?', '!']) || is_missing)
    })
}

/// A charset that lacks a character saves a question mark. One alone may be a doubt about a name,
/// but not inside a word, nor after the characters of a script that has its own.
fn has_lost_characters(text: &str, is_name: bool) -> bool {
    let is_lost = |(before, after): (char, char)| {
        (before == '?' && after.is_alphabetic()) || (after == '?' && before >= '\u{2E80}')
    };
    text.contains("??") || (is_name && text.chars().zip(text.chars().skip(1)).any(is_lost))
}

/// Refuses a cell that cannot be what was typed as a value of this property.
pub(super) fn check(property: &str, text: &str) -> Result<(), String> {
    let is_player = matches!(property, "PB" | "PW" | "BT" | "WT");
    let is_name = is_player || (matches!(property, "EV" | "RO" | "PC") && !text.contains("://"));
    if !is_error(text) && has_lost_characters(text, is_name) {
        return Err(format!("`{text:.40}` has lost characters; save the file as UTF-8"));
    }
    let is_never_a_date = is_player || matches!(property, "RO" | "BR" | "WR");
    let is_made = || {
        let small = text.to_lowercase();
        // A date that is shown as a number counts the days since 1900.
        let is_day_count = property == "RO" && matches!(text.parse(), Ok(30_000..60_000));
        is_day_count || MADE.is_match(&small) || (is_never_a_date && DATE.is_match(&small))
    };
    if is_error(text) || (property != "DT" && is_made()) {
        return Err(format!(
            "`{text:.40}` was made by a spreadsheet; it must keep that column as text"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn what_a_spreadsheet_makes_of_a_round_is_refused() {
        let made = "2-Jan|Jan-02|02. Jan|01.Feb|02-janv.|2-ene|02.янв|1月2日|01월 02일|1/2/2026|\
            2026/1/2|2026-01-02 00:00:00|01.02.2026|1/2/03|2026年1月2日|46024|1:02:00|1.23E+11|\
            #NAME?|#¿NOMBRE?|#ИМЯ?|#WERT!|#DIV/0!|#N/A|#Н/Д|#NV|Err:502|#####|??|第?局";
        for text in made.split('|') {
            assert!(check("RO", text).is_err(), "{text}");
        }
    }

    #[test]
    fn what_people_write_is_taken() {
        for text in "1-2|1-2-3|3.1|1/8|Set 2|Set-2|Final-3|#3|第2局|2회전|3?|12 (final)".split('|')
        {
            assert_eq!(check("RO", text), Ok(()), "{text}");
        }
        for (property, text) in [
            ("PB", "Jan"),
            ("PB", "Jun 3"),
            ("PB", "Dosaku?"),
            ("PB", "45123"),
            ("GN", "2020-01-02"),
            ("DT", "25-Mar-2020"),
            ("PC", "https://example.org/game?id=3"),
        ] {
            assert_eq!(check(property, text), Ok(()), "{text}");
        }
        assert!(check("PB", "曺薰?").is_err() && check("PW", "Ren?e").is_err());
    }
}
