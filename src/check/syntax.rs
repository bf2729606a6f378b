//! Findings that need no board: the parser's recoveries, charsets, and a game's place in its file.

use encoding_rs::UTF_8;

use super::{Code, Findings, quote, quote_property};
use crate::formats::Import;
use crate::record::source::FileHead;
use crate::sgf::{FaultKind, Id, Span, Tree, value};
use crate::text::{Evidence, charset_named};

pub(super) fn check(tree: Tree<'_>, findings: &mut Findings<'_>) {
    for fault in tree.faults() {
        findings.add(code_of(fault.kind), fault.span, || {
            let text = quote(tree, &tree.source()[fault.span.range()]);
            match fault.kind {
                FaultKind::StrayText
                | FaultKind::MissingValue
                | FaultKind::Truncated
                | FaultKind::ValueWithoutName => {
                    format!("{}: `{}`", fault.kind.describe(), text.trim())
                }
                _ => fault.kind.describe().to_owned(),
            }
        });
    }
    if let Some(at) = memchr::memchr(0, tree.source())
        && !tree.faults().iter().any(|fault| fault.span.range().contains(&at))
    {
        findings
            .add(Code::NulByte, Span::new(at, at + 1), || "a value holds a NUL byte".to_owned());
    }
    if let Some((span, mark)) = tree.damage_mark() {
        findings.add(Code::KnownDamage, span, || mark.describe().to_owned());
    }
    charset(tree, findings);
}

/// For a game whose end the splitter could only guess.
pub(crate) fn unclear_end(tree: Tree<'_>, findings: &mut Findings<'_>) {
    let end = tree.source().trim_ascii_end().len();
    findings.add(Code::UnclearEnd, Span::new(end - 1, end), || {
        "it cannot be told which of the trees here are variations and which are games".to_owned()
    });
}

/// What went wrong on the way from another format.
pub(crate) fn import(import: &Import, findings: &mut Findings<'_>) {
    let nowhere = Span::default();
    for flaw in &import.flaws {
        let code = Code::DamagedRecord;
        if let Some(finding) =
            findings.add_as(code, code.severity(), nowhere, || flaw.message.clone())
        {
            finding.line = flaw.line.into();
        }
    }
}

fn code_of(kind: FaultKind) -> Code {
    match kind {
        FaultKind::TextOutsideGame => Code::TextOutsideGame,
        FaultKind::SgfOutsideGame | FaultKind::LostStart => Code::SgfOutsideGame,
        FaultKind::MissingOpenParen => Code::MissingOpenParen,
        FaultKind::MissingSemicolon => Code::MissingSemicolon,
        FaultKind::DoubledParen => Code::DoubledParen,
        FaultKind::EmptyVariation => Code::EmptyVariation,
        FaultKind::NodeAfterVariation => Code::NodeAfterVariation,
        FaultKind::StrayText => Code::StrayText,
        FaultKind::NulByte => Code::NulByte,
        FaultKind::SetupAsMove => Code::TooManyValues,
        FaultKind::MissingValue => Code::MissingValue,
        FaultKind::ValueWithoutName => Code::ValueWithoutName,
        FaultKind::UnescapedBracket => Code::UnescapedBracket,
        FaultKind::MissingBracket => Code::MissingBracket,
        FaultKind::Unclosed => Code::UnclosedGame,
        FaultKind::Truncated => Code::Truncated,
    }
}

fn charset(tree: Tree<'_>, findings: &mut Findings<'_>) {
    let charset = tree.charset();
    let name = charset.encoding.name();
    let label = tree.filled_in(0..1, Id::CA);
    let span = label.map_or(tree.node_span(Tree::ROOT), |label| label.span());
    let declared = label.and_then(|label| {
        if label.raw() == b"UTF-8" { Some(UTF_8) } else { charset_named(label.raw()) }
    });
    match (label, declared, charset.evidence) {
        (Some(label), None, _) => findings.add(Code::UnknownCharset, span, || {
            format!("{} names no known charset", quote_property(tree, &label))
        }),
        (_, _, Evidence::Ascii | Evidence::Declared | Evidence::Given) => {}
        // Files in UTF-16 and ISO-2022-JP have been turned into UTF-8 on the way in.
        (Some(label), Some(declared), _)
            if declared != charset.encoding && declared.is_ascii_compatible() =>
        {
            findings.add(Code::WrongCharset, span, || {
                format!("{} is wrong: the text is read as {name}", quote_property(tree, &label))
            });
        }
        (None, _, Evidence::ValidUtf8) => {
            findings.add(Code::UndeclaredCharset, span, || {
                "the text is UTF-8, but there is no CA".to_owned()
            });
        }
        _ => {}
    }
    if charset.evidence == Evidence::Guessed {
        findings.add(Code::GuessedCharset, span, || {
            format!("the text is read as {name}, which is a guess")
        });
    }
    if charset.mixed {
        findings
            .add(Code::MixedCharsets, span, || format!("some values are UTF-8 and some {name}"));
    }
    let mut damaged = tree.undecodable_values();
    if let Some(first) = damaged.next() {
        findings.add(Code::DamagedText, first, || {
            let text = quote(tree, &tree.source()[first.range()]);
            match damaged.count() {
                0 => format!("`{text}` has damaged characters"),
                more => format!("`{text}` and {more} more values have damaged characters"),
            }
        });
    }
}

impl FileHead {
    pub fn of(tree: Tree<'_>) -> FileHead {
        let number = |id| value::number(tree.property(Tree::ROOT, id)?.raw());
        FileHead {
            version: number(Id::FF),
            game: number(Id::GM).unwrap_or(1),
            charset: tree.declared_encoding(),
        }
    }

    /// Holds game `number`, a later one, against the first of its file.
    pub fn check(&self, tree: Tree<'_>, number: u64, findings: &mut Findings<'_>) {
        let root = tree.node_span(Tree::ROOT);
        if number == 2 {
            findings
                .add(Code::SeveralGames, root, || "the file holds more than one game".to_owned());
        }
        let this = FileHead::of(tree);
        let differences = [
            ("GM", this.game != self.game),
            ("FF", this.version != self.version),
            ("CA", this.charset != self.charset),
        ];
        if let Some((name, _)) = differences.iter().find(|(_, differs)| *differs) {
            findings.add(Code::MixedCollection, root, || {
                format!("{name} is not as in the file's first game")
            });
        }
    }
}
