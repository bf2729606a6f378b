//! The named rule sets. `docs/rules.md` says which reading each takes where sources differ.

use std::borrow::Cow::Borrowed;

use super::*;

const fn points(hundredths: i32) -> Points {
    Points::from_hundredths(hundredths)
}

const fn territory(name: &'static str) -> Rules {
    Rules {
        name: Borrowed(name),
        ko: Ko::Basic,
        long_cycle: LongCycle::NoResult,
        suicide: Suicide::Forbidden,
        passes: true,
        stone_supply: None,
        counting: Counting::Territory,
        remove_dead: true,
        friendly_pass: true,
        bent_four: BentFour::Dead,
        seki_eyes: false,
        group_tax: false,
        pass_stones: false,
        button: false,
        cleanup_phases: false,
        corner_bonus: false,
        komi: points(650),
        handicap_komi: points(50),
        compensation: Compensation::None,
        tie: Tie::Draw,
        result_in_stones: false,
        opening: Opening::Empty,
        placement: Placement::Fixed,
        imposes_komi: [false; 2],
    }
}

/// Constants cannot use `..base` on a type with a destructor.
macro_rules! with {
    ($base:expr, $($field:ident: $value:expr),* $(,)?) => {{
        let mut rules = $base;
        $(rules.$field = $value;)*
        rules
    }};
}

const fn area(name: &'static str) -> Rules {
    with!(territory(name),
        long_cycle: LongCycle::PlayOn,
        counting: Counting::Area,
        bent_four: BentFour::PlayedOut,
        seki_eyes: true,
        komi: points(750),
        placement: Placement::Free,
    )
}

const fn historical(base: Rules, opening: Opening) -> Rules {
    with!(base,
        opening: opening,
        komi: Points::ZERO,
        handicap_komi: Points::ZERO,
        long_cycle: LongCycle::NoResult,
        placement: Placement::Fixed,
    )
}

pub(crate) static JAPANESE: Rules = territory("japanese");
/// For a replay that only wants the stones, which fall the same way under every rule set.
pub(crate) static ANY_RULES: &Rules = &JAPANESE;
static KOREAN: Rules = territory("korean");
pub(crate) static CHINESE: Rules = with!(area("chinese"),
    ko: Ko::Positional,
    long_cycle: LongCycle::NoResult,
    compensation: Compensation::PerStone,
    result_in_stones: true,
);
const fn american(name: &'static str) -> Rules {
    with!(area(name), ko: Ko::Situational, compensation: Compensation::PerStoneButOne)
}
static AGA: Rules = with!(american("aga"), pass_stones: true);
static BRITISH: Rules = with!(american("british"), pass_stones: true, ko: Ko::NaturalSituational);
static FRENCH: Rules = with!(american("french"), pass_stones: true, ko: Ko::NaturalSituational);
/// KataGo's variant, which is known by name but is not among `all`.
static AGA_BUTTON: Rules = with!(american("aga-button"), button: true, komi: points(700));
static NEW_ZEALAND: Rules = with!(area("new-zealand"),
    ko: Ko::Situational,
    suicide: Suicide::Allowed,
    komi: points(700),
    handicap_komi: Points::ZERO,
);
static TROMP_TAYLOR: Rules = with!(area("tromp-taylor"),
    ko: Ko::Positional,
    suicide: Suicide::MultiStone,
    remove_dead: false,
);
pub(crate) static ING: Rules = with!(area("ing"),
    long_cycle: LongCycle::Referee,
    suicide: Suicide::MultiStone,
    komi: points(800),
    tie: Tie::Black,
);
static STONE_SCORING: Rules = with!(historical(area("stone-scoring"), Opening::Corners),
    seki_eyes: false,
    group_tax: true,
    result_in_stones: true,
);
static ANCIENT_TERRITORY: Rules = with!(historical(territory("ancient-territory"), Opening::Corners),
    group_tax: true,
    bent_four: BentFour::PlayedOut,
);
static SUNJANG: Rules = with!(historical(territory("sunjang"), Opening::Sunjang),
    counting: Counting::Lifted,
);
static TIBETAN: Rules = with!(historical(area("tibetan"), Opening::Tibetan), ko: Ko::Vacated);

/// Each preset with its spellings, in small letters and without separators.
#[rustfmt::skip]
pub(crate) static PRESETS: [(&Rules, &[&str]); 13] = [
    (&JAPANESE, &[
        "japanese", "japan", "jp", "jpn", "ja", "日本", "日韩", "日韓", "日式", "日本棋院", "일본",
        "japonaise", "japonaises", "japanisch", "japanische", "японские",
    ]),
    (&KOREAN, &[
        "korean", "korea", "ko", "kr", "kor", "한국", "한국기원", "韩国", "韓国", "韓國", "корейские",
    ]),
    (&CHINESE, &[
        "chinese", "china", "cn", "chn", "zh", "chinesekgs", "chineseogs", "中国", "中國", "中式", "数子法",
        "중국", "chinoise", "chinoises", "chinesisch", "chinesische", "китайские",
    ]),
    (&AGA, &["aga", "us", "american", "美国", "美國", "アメリカ", "미국"]),
    (&BRITISH, &["british", "bga", "英国", "英國"]),
    (&FRENCH, &["french", "ffg", "française", "francaise", "法国", "法國"]),
    (&NEW_ZEALAND, &["newzealand", "nz", "新西兰", "紐西蘭", "ニュージーランド", "뉴질랜드"]),
    (&TROMP_TAYLOR, &["tromptaylor", "tt"]),
    (&ING, &[
        "ing", "goe", "inggoe", "sst", "ings", "ingsst", "ingssst", "应氏", "應氏", "応氏", "應昌期",
        "应昌期", "計點制", "计点制", "응씨", "инга",
    ]),
    (&STONE_SCORING, &["stonescoring", "oldchinese", "ancientarea", "classicalchinese"]),
    (&ANCIENT_TERRITORY, &["ancientterritory"]),
    (&SUNJANG, &["sunjang", "sunjangbaduk", "순장", "순장바둑"]),
    (&TIBETAN, &["tibetan", "mongolian", "藏棋"]),
];

/// Words for "rules", and for the game, that may follow a name. Each may follow the next.
#[rustfmt::skip]
const ENDINGS: [&str; 18] = [
    "rules", "rule", "ruleset", "regeln", "правила", "规则", "規則", "規約", "ルール", "룰", "규칙",
    "围棋", "圍棋", "囲碁", "바둑", "式", "식", "style",
];

/// Finds a preset by any of its spellings, in any letter case, with or without the word "rules".
pub(crate) fn preset(name: &str) -> Option<&'static Rules> {
    let mut bare = [0; 48];
    let mut length = 0;
    for byte in name.bytes().filter(|byte| !b" -_'/".contains(byte)) {
        *bare.get_mut(length)? = byte.to_ascii_lowercase();
        length += 1;
    }
    let named = |bare: &[u8]| {
        let found =
            PRESETS.iter().find(|(_, names)| names.iter().any(|name| name.as_bytes() == bare));
        found.map(|&(rules, _)| rules).or((bare == b"agabutton").then_some(&AGA_BUTTON))
    };
    let mut bare = &bare[..length];
    named(bare).or_else(|| {
        ENDINGS.iter().find_map(|ending| {
            bare = bare.strip_suffix(ending.as_bytes())?;
            named(bare)
        })
    })
}

pub(crate) fn all_presets() -> Vec<Rules> {
    PRESETS.iter().map(|&(rules, _)| rules.clone()).collect()
}

impl Rules {
    /// The name to write in `RU`.
    pub(crate) fn sgf_name(&self) -> &str {
        let base = self.name.split('+').next().unwrap_or_default();
        let spellings = [
            "Japanese",
            "Korean",
            "Chinese",
            "AGA",
            "British",
            "French",
            "NZ",
            "Tromp-Taylor",
            "GOE",
            "Stone scoring",
            "Ancient territory",
            "Sunjang",
            "Tibetan",
        ];
        let is_base = |spelling: &&str| preset(spelling).is_some_and(|rules| rules.name() == base);
        spellings.into_iter().find(is_base).unwrap_or(self.name())
    }

    /// A preset such as `japanese`, `chinese` or `tromp-taylor`, by its name or a common alias.
    pub fn named(name: &str) -> Result<Rules, RulesError> {
        preset(name).cloned().ok_or_else(|| {
            let names: Vec<_> = PRESETS.iter().map(|(rules, _)| rules.name()).collect();
            RulesError::new(format!(
                "no rule set is named `{name}`; choose from {}",
                names.join(", ")
            ))
        })
    }
}
