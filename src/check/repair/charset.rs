//! Repairs to the charset.

use encoding_rs::UTF_8;

use super::Plan;
use crate::check::{Code, quote_property};
use crate::record::Storage;
use crate::sgf::{Id, Tree};
use crate::text::Evidence;

/// Names the charset that the text is in. Only text in two charsets is written anew, and neither a
/// guess nor damaged text gets a name.
pub(super) fn declare(tree: Tree<'_>, storage: Storage, plan: &mut Plan) {
    let (charset, label) = (tree.charset(), tree.property(Tree::ROOT, Id::CA));
    let encoding = match charset.evidence {
        _ if storage.transcoded.is_some() => UTF_8,
        _ if charset.mixed && tree.has_sure_text() => {
            let spans = tree
                .detailed_nodes()
                .iter()
                .flat_map(|&node| tree.properties(node))
                .flat_map(|property| property.value_spans());
            for range in spans
                .map(|span| span.range())
                .filter(|range| !tree.source()[range.clone()].is_ascii())
            {
                plan.edits
                    .push((range.clone(), charset.in_utf8(&tree.source()[range]).into_owned()));
            }
            plan.changes.push((0, Code::MixedCharsets, "wrote all text in UTF-8".to_owned()));
            UTF_8
        }
        Evidence::ValidUtf8 | Evidence::Given if tree.has_sure_text() => charset.encoding,
        Evidence::Ascii
            if tree.declared_encoding().is_some_and(|declared| !declared.is_ascii_compatible()) =>
        {
            UTF_8
        }
        _ => {
            let is_false = tree.declared_encoding() == Some(UTF_8) && !charset.is_utf8();
            if let Some(label) = label.filter(|_| is_false) {
                plan.keep(&label);
                let message = "moved CA[UTF-8] to XO, as the text is not UTF-8";
                plan.replace(label.span().range(), "", Code::WrongCharset, message);
            }
            return;
        }
    };
    let new = format!("CA[{}]", encoding.name());
    match label {
        _ if tree.declared_encoding() == Some(encoding) => {}
        Some(label) => {
            let message = format!("{} is now {new}", quote_property(tree, &label));
            plan.replace(label.span().range(), new, Code::WrongCharset, message);
        }
        None if tree.source().is_ascii() => {}
        // First, so that a reader meets it before any text.
        None => plan.insert(
            tree.node_span(Tree::ROOT).end as usize,
            &*new,
            Code::UndeclaredCharset,
            format!("added {new}"),
        ),
    }
}
