//! A finding on one line, or as a compiler would show it: place, source line and, for a move, the board.

use unicode_width::UnicodeWidthStr;

use super::text::{Paint, path_name, printable, say};
use crate::Game;
use crate::check::Finding;
use crate::check::{Scene, Severity};
use crate::record::Place;
use crate::render::{Figure, plain};
use crate::sgf::Tree;
use crate::text::safe::is_hazard;

/// Bytes of context on each side. A record is often one huge line.
const CONTEXT: usize = 30;

/// On one line, after its place.
pub fn write_finding(finding: &Finding, place: Place<'_>, paint: Paint, out: &mut String) {
    let Finding { severity, code, line, column, message, .. } = finding;
    let title = paint.severity(*severity, format!("{severity}[{code}]"));
    let game = place.game.filter(|_| !place.is_only_game).map(|game| format!("game {game}: "));
    let (path, game) = (path_name(place.path), game.unwrap_or_default());
    say!(out, "{path}:{line}:{column}: {title}: {game}{}", printable(message));
}

/// As a workflow command of GitHub Actions, which shows it beside the line.
pub fn write_annotation(finding: &Finding, place: Place<'_>, out: &mut String) {
    let Finding { severity, code, line, column, message, .. } = finding;
    let level =
        if *severity == Severity::Note { "notice".to_owned() } else { severity.to_string() };
    let escaped = |text: &str| printable(text).replace('%', "%25");
    let path = place.path.strip_prefix(".").unwrap_or(place.path);
    let path = escaped(&path.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    let game = place.game.filter(|_| !place.is_only_game).map(|game| format!("game {game}: "));
    let text = game.unwrap_or_default() + &escaped(message);
    say!(out, "::{level} file={path},line={line},col={column},title={code}::{text}");
}

/// With its source line and, for a move, the board.
pub fn write_finding_in_full(finding: &Finding, game: &Game<'_>, paint: Paint, out: &mut String) {
    let (path, tree) = (path_name(game.path()), game.tree());
    let title = paint.severity(finding.severity, format!("{}[{}]", finding.severity, finding.code));
    say!(out, "{title}: {}", paint.bold(printable(&finding.message)));
    let gutter = " ".repeat(finding.line.to_string().len());
    let bar = paint.margin(format!("{gutter} |"));
    say!(out, "{gutter}{} {path}:{}:{}", paint.margin("-->"), finding.line, finding.column);
    let [before, marked, after] = excerpt(tree, finding);
    say!(out, "{} {before}{marked}{after}", paint.margin(format!("{} |", finding.line)));
    let carets = paint.severity(finding.severity, "^".repeat(marked.width().max(1)));
    say!(out, "{bar} {}{carets}", " ".repeat(before.width()));
    if let Some(scene) = &finding.scene {
        board(scene).lines().for_each(|line| say!(out, "{bar} {line}"));
    }
    say!(out);
}

/// The finding's own text, and what stands before and after it on its line.
fn excerpt(tree: Tree<'_>, finding: &Finding) -> [String; 3] {
    let source = tree.source();
    let is_break = |byte: &u8| b"\r\n".contains(byte);
    let is_continuation = |at: usize| source.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let boundary = |at: usize| (at..at + 4).find(|&at| !is_continuation(at)).unwrap_or(at);
    let start = (finding.span.start as usize).min(source.len());
    let reach = start.saturating_sub(CONTEXT);
    let line_start = source[reach..start].iter().rposition(is_break).map(|at| reach + at + 1);
    let first = line_start.unwrap_or_else(|| boundary(reach).min(start));
    let wanted_end = (finding.span.end as usize).clamp(start, start + CONTEXT);
    let reach = boundary(wanted_end + CONTEXT).min(source.len());
    let line_end = source[start..reach].iter().position(is_break).map(|at| start + at);
    let last = line_end.unwrap_or(reach);
    let end = boundary(wanted_end).min(last);
    let show = |bytes| {
        let text = tree.charset().encoding.decode_without_bom_handling(bytes).0;
        text.replace('\t', " ").replace(is_hazard, "\u{FFFD}")
    };
    let dots = |cropped| if cropped { "..." } else { "" };
    [
        dots(line_start.is_none() && first > 0).to_owned() + &show(&source[first..start]),
        show(&source[start..end]),
        show(&source[end..last]) + dots(line_end.is_none() && last < source.len()),
    ]
}

pub(super) fn figure(scene: &Scene) -> Figure {
    let highlights = Vec::from_iter(scene.previous.filter(|_| scene.repeats.is_some()));
    Figure { highlights, ..Figure::around_move(scene.position.clone(), scene.color, scene.point) }
}

fn board(scene: &Scene) -> String {
    let size = scene.position.size();
    let figure = figure(scene);
    let mut text = plain::board(&figure, plain::TextStyle::Ascii);
    let previous = figure
        .highlights
        .first()
        .map(|&point| format!(", [ ] the one before, at {}", size.vertex(point)));
    say!(text, "( ) this move{}", previous.unwrap_or_default());
    match scene.repeats {
        Some((number, Some((color, point)))) => {
            say!(
                text,
                "the board is again as move {number} ({color} {}) left it",
                size.vertex(point)
            );
        }
        Some((number @ 1.., None)) => {
            say!(text, "the board is again as move {number} (a pass) left it")
        }
        _ => {}
    }
    text
}
