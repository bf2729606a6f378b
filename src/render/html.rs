//! A page of figures and comments that needs no other file.
//!
//! The page has no closing tags, which HTML allows, so that any number of games can follow its head.

use std::fmt::Write;

use super::sheet::unbreakable;
use super::svg::{BoardSvg, FONT_FACE, FONT_FAMILY, Theme};
use super::{Figure, Heading, Sheet};
use crate::text::safe::markup;

const STYLE: &str = "\
body{font:16px/1.45 Georgia,serif;color:#111;background:#fff;max-width:72rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;margin:0}header p{margin:.1rem 0;color:#444}
article+article{margin-top:3rem}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,26rem),1fr));gap:2rem;margin-top:1.2rem}
figure{margin:0}figure svg{display:block;max-width:100%;height:auto}
figure p{margin:.3rem 0;font-size:.92em}figure .caption{font-weight:bold;font-size:1em}
.notes{font-style:italic}.notes span{display:inline-block;margin-right:1.5em}
.legend span{white-space:nowrap;margin-right:1em}figure .legend svg{display:inline;width:1.4em;vertical-align:middle}
table{border-collapse:collapse;font-size:.92em}td{padding:0 0 0 1.5em;text-align:right}td:first-child{padding:0;text-align:left}
tr:first-child,tr:nth-last-child(2){border-bottom:1px solid}
@page{margin:16mm}
@media print{body{font-size:10pt;margin:0;max-width:none}.wood{fill:#fff}
.figures{display:block;columns:2;gap:6mm}figure{margin-bottom:5mm}
header,figure>svg{break-inside:avoid;break-after:avoid}figure .caption,.notes,.legend,table{break-before:avoid;break-inside:avoid}}
";

/// Small boards, many to a page, whose stones are all of one size.
const PROBLEM_STYLE: &str = "\
.figures{grid-template-columns:repeat(auto-fill,minmax(min(100%,14rem),1fr));gap:1.5rem}
.figures svg{width:calc(var(--lines)*1.25rem)}figure.wide{grid-column:span 2}
figure p{margin:.1rem 0}figure .caption{margin-top:.3rem}
@media (max-width:32rem){figure.wide{grid-column:auto}}
@media print{figure{margin:0;break-inside:avoid}.figures{display:grid;columns:auto;grid-template-columns:repeat(3,1fr);gap:6mm 5mm}.figures svg{width:calc(var(--lines)*5mm)}
article+article{break-before:page;margin:0;font-size:8pt}
article+article .figures{grid-template-columns:repeat(4,1fr);gap:4mm}article+article .figures svg{width:calc(var(--lines)*4.2mm)}}
";
/// A board with more lines takes two columns of problems.
const MOST_NARROW: u8 = 14;
/// A longer note may have to break.
const LONGEST_UNBROKEN: usize = 30;

pub(crate) fn head(title: &str) -> String {
    head_with(title, STYLE) + "<main>\n"
}

pub(crate) fn problems_head(title: &str) -> String {
    head_with(title, &[STYLE, PROBLEM_STYLE].concat()) + "<main>\n"
}

pub(crate) fn head_with(title: &str, style: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{}</title>\n<style>{}\n{style}</style>\n",
        markup(title),
        *FONT_FACE
    )
}

/// `label` is what a screen reader says of it.
pub(crate) fn board(figure: &Figure, theme: Theme, label: &str) -> String {
    picture(BoardSvg::of(figure, theme), label)
}

fn picture(BoardSvg { width, height, body }: BoardSvg, label: &str) -> String {
    format!(
        "<svg role=\"img\" aria-label=\"{}\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"{FONT_FAMILY}\">\n{body}</svg>",
        markup(label)
    )
}

pub(super) fn header(heading: &Heading) -> String {
    let title = heading.title.iter().map(|title| format!("<h1>{}</h1>", markup(title)));
    let details = heading.details.iter().map(|line| format!("<p>{}</p>", markup(line)));
    format!("<header>{}</header>\n", title.chain(details).collect::<String>())
}

/// All that goes under a board.
pub(super) fn words(figure: &Figure, theme: Theme) -> String {
    let paragraph = |class: &str, text: String| {
        if text.is_empty() { text } else { format!("<p class=\"{class}\">{text}</p>\n") }
    };
    let sign = |(sign, meaning)| format!("<span>{} {meaning}</span> ", picture(sign, "sign"));
    let mut words =
        paragraph("legend", BoardSvg::legend(figure, theme).into_iter().map(sign).collect());
    words += &paragraph("caption", markup(&figure.caption));
    let rows: String =
        figure.table.iter().map(|row| format!("<tr><td>{}", row.join("<td>"))).collect();
    words.extend((!rows.is_empty()).then(|| format!("<table>{rows}</table>\n")));
    let note = |note: String| {
        format!(
            "<span>{}</span> ",
            markup(&if note.len() > LONGEST_UNBROKEN { unbreakable(&note) } else { note })
        )
    };
    words += &paragraph("notes", figure.notes().into_iter().map(note).collect());
    for (number, text) in &figure.comments {
        let colon = if text.starts_with(char::is_numeric) { ":" } else { "" };
        let lead = number.map(|number| format!("<b>{number}{colon}</b> ")).unwrap_or_default();
        let _ = writeln!(
            words,
            "<p>{lead}{}</p>",
            text.lines().map(markup).collect::<Vec<_>>().join("<br>")
        );
    }
    words
}

pub(crate) fn sheet(sheet: &Sheet<'_>, theme: Theme) -> String {
    let mut page = format!("<article>\n{}<div class=\"figures\">\n", header(sheet.header));
    for figure in sheet.figures {
        let lines = figure.view.bottom_right.x() - figure.view.top_left.x() + 1;
        let class = if lines > MOST_NARROW { " class=\"wide\"" } else { "" };
        let (board, words) = (board(figure, theme, &figure.caption), words(figure, theme));
        let _ = writeln!(
            page,
            "<figure{class} style=\"--lines:{lines}.35\">\n{board}\n{words}</figure>"
        );
    }
    page + "</div>\n</article>\n"
}
