//! A page of figures and comments that needs no other file.
//!
//! The page has no closing tags, which HTML allows, so that any number of games can follow its head.

use std::fmt::Write;

use super::svg::{BoardSvg, FONT_FACE, FONT_FAMILY, Theme};
use super::{Figure, Sheet};
use crate::safe_text::markup;

const STYLE: &str = "\
body{font:16px/1.45 Georgia,serif;color:#111;background:#fff;max-width:72rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;margin:0}header p{margin:.1rem 0;color:#444}
article+article{margin-top:3rem}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,26rem),1fr));gap:2rem;margin-top:1.2rem}
figure{margin:0}figure svg{display:block;max-width:100%;height:auto}
figure p{margin:.3rem 0;font-size:.92em}figure .caption{font-weight:bold;font-size:1em}
.notes{font-style:italic}.notes span{margin-right:1.5em}
@page{margin:16mm}
@media print{body{font-size:10pt;margin:0;max-width:none}.wood{fill:#fff}
.figures{grid-template-columns:1fr 1fr;gap:6mm}figure,header{break-inside:avoid}header{break-after:avoid}}
";

pub(crate) fn head(title: &str) -> String {
    head_with(title, STYLE)
}

pub(super) fn head_with(title: &str, style: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{}</title>\n<style>{}\n{style}</style>\n",
        markup(title),
        *FONT_FACE
    )
}

/// `label` is what a screen reader says of it.
pub(super) fn board(figure: &Figure, theme: Theme, label: &str) -> String {
    let (BoardSvg { width, height, body }, label) = (BoardSvg::of(figure, theme), markup(label));
    format!(
        "<svg role=\"img\" aria-label=\"{label}\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"{FONT_FAMILY}\">\n{body}</svg>"
    )
}

pub(crate) fn sheet(sheet: &Sheet<'_>, theme: Theme) -> String {
    let mut page = "<article>\n<header>".to_owned();
    page.extend(sheet.header.title.iter().map(|title| format!("<h1>{}</h1>", markup(title))));
    page.extend(sheet.header.details.iter().map(|line| format!("<p>{}</p>", markup(line))));
    page += "</header>\n<div class=\"figures\">\n";
    for figure in sheet.figures {
        let (board, caption) = (board(figure, theme, &figure.caption), markup(&figure.caption));
        let _ = writeln!(page, "<figure>\n{board}\n<p class=\"caption\">{caption}</p>");
        let notes: String =
            figure.notes().iter().map(|note| format!("<span>{}</span> ", markup(note))).collect();
        page.extend((!notes.is_empty()).then(|| format!("<p class=\"notes\">{notes}</p>\n")));
        for (number, text) in &figure.comments {
            let lead = number.map(|number| format!("<b>{number}</b> ")).unwrap_or_default();
            let _ = writeln!(
                page,
                "<p>{lead}{}</p>",
                text.lines().map(markup).collect::<Vec<_>>().join("<br>")
            );
        }
        page += "</figure>\n";
    }
    page + "</div>\n</article>\n"
}
