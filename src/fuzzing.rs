//! What the targets in `.fuzz/` run, and the laws that they hold the code to. It is not part of the
//! library's API.

use crate::board::Symmetry;
use crate::check::{self, Findings};
use crate::formats::reshape::Edits;
use crate::formats::{Form, Losses, gtp, json, katago};
use crate::query::facts::{Facts, Source};
use crate::query::filter::Filter;
use crate::query::pattern::Pattern;
use crate::query::search::Search;
use crate::query::stones::Stones;
use crate::record::{Preferences, Record};
use crate::repair::{Charsets, repair};
use crate::rules::Referee;
use crate::scoring::{self, Scored, Scorer};
use crate::sgf::draft::Draft;
use crate::sgf::stream::Stream;
use crate::sgf::{Outline, Tree, unescaped_text};

const SAMPLE: &[u8] =
    b"(;SZ[5]PB[Ansa]BR[3d]DT[1846-09-11]KM[6.5]AB[ab][ba]AW[bb][ca];W[aa];B[];W[dd];B[ba])";

fn each_game(form: Form, mut bytes: &[u8], mut visit: impl FnMut(Tree<'_>)) {
    let mut outline = Outline::default();
    let read = Stream::open(&mut bytes, &mut Vec::new()).split(form.cutter(), |piece| {
        let Ok(text) = piece.text else { return true };
        match form.import(text, None) {
            None => outline.parse(text, None).into_iter().for_each(&mut visit),
            Some(Ok(import)) => {
                let tree =
                    outline.parse(&import.sgf, Some(encoding_rs::UTF_8)).expect("an import parses");
                assert!(form == Form::Json || tree.faults().is_empty(), "an import is well formed");
                visit(tree);
            }
            Some(Err(_)) => {}
        }
        true
    });
    read.expect("memory can be read");
}

fn validate(tree: Tree<'_>, scorer: &mut Scorer) {
    let options = check::Options::default();
    check::game(tree, &options, scorer, &mut Findings::new(&options.policy));
}

/// Any text can be validated, and its tree survives the way through JSON.
pub fn sgf(bytes: &[u8]) {
    let content = |draft: &Draft<'_>| {
        let values = draft.items.iter().map(|item| {
            (item.node, item.name.to_string(), unescaped_text(&item.value).into_owned())
        });
        (draft.parents.clone(), values.collect::<Vec<_>>())
    };
    each_game(Form::Sgf, bytes, |tree| {
        validate(tree, &mut Scorer::default());
        let (mut draft, mut line, mut games) = (Draft::of(tree), Vec::new(), 0);
        draft.declare();
        json::write(&draft, "-", 1, &mut line);
        each_game(Form::Json, &line, |again| {
            assert_eq!(content(&Draft::of(again)), content(&draft));
            games += 1;
        });
        assert_eq!(games, 1);
    });
}

/// The first byte chooses among GIB, NGF, UGF and JSON.
pub fn formats(bytes: &[u8]) {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    Form::of(bytes, "");
    each_game(
        [Form::Gib, Form::Ngf, Form::Ugf, Form::Json][usize::from(choice % 4)],
        bytes,
        |tree| validate(tree, &mut Scorer::default()),
    );
}

/// The text is tried both as a condition and as a pattern.
pub fn queries(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    each_game(Form::Sgf, SAMPLE, |tree| {
        let (record, preferences, mut referee) = (
            Record::read(tree).expect("the sample is Go"),
            Preferences::default(),
            Referee::default(),
        );
        let source = Source {
            path: "a.sgf".as_ref(),
            game: 1,
            form: Form::Sgf,
            charset: "UTF-8",
            is_damaged: false,
        };
        match Filter::parse(&text) {
            Ok(filter) => {
                let terms = preferences.terms(&record);
                let mut facts = Facts::new(&record, &terms, source, &mut referee);
                assert!(filter.admits(&mut facts) || !filter.objection(&mut facts).is_empty());
            }
            Err(error) => assert!(error.to_string().ends_with('^')),
        }
        if let Some(search) =
            Pattern::parse(&text).ok().and_then(|pattern| Search::new(&pattern, true, true).ok())
        {
            assert!(
                search
                    .hits(&record, &mut referee)
                    .iter()
                    .all(|hit| record.size.contains(hit.corner))
            );
        }
    });
}

/// From reading through repair, reshaping, export and counting.
pub fn whole(bytes: &[u8]) {
    let mut scorer = Scorer::default();
    each_game(Form::Sgf, bytes, |tree| {
        if let Some(text) = repair(tree, Charsets::default()).text {
            let mut outline = Outline::default();
            let repaired = outline.parse(&text, None).expect("a repaired game parses");
            assert!(
                repair(repaired, Charsets::default()).text.is_none(),
                "a second repair changes nothing"
            );
        }
        let Ok(record) = Record::read(tree) else { return };
        let (preferences, mut losses, mut out) =
            (Preferences::default(), Losses::new(), Vec::new());
        let terms = preferences.terms(&record);
        let edits = Edits {
            symmetry: Symmetry { transpose: true, flip_x: true, flip_y: false },
            swap_colors: true,
            ..Edits::default()
        };
        edits.apply(&record, &mut Draft::of(tree), &mut losses);
        let _ = gtp::write(&record, &terms, &mut scorer.referee, &mut losses, &mut out);
        katago::write(&record, &terms, ("-", true), &mut scorer.referee, &mut losses, &mut out);
        Stones::of(&record).fingerprint();
        // Counting a large board is slow, and tries the same code.
        if record.size.area() <= 81 {
            Scored::of(&record, &terms, &preferences, &scoring::Options::default(), &mut scorer)
                .expect("no option can be wrong");
        }
    });
}

#[cfg(test)]
mod tests {
    /// `testdata/fuzz/TARGET` holds the first inputs of each target, and every fault that it found.
    #[test]
    fn the_kept_inputs_pass() {
        let targets = [
            ("sgf", super::sgf as fn(&[u8])),
            ("formats", super::formats),
            ("queries", super::queries),
            ("whole", super::whole),
        ];
        for (name, target) in targets {
            let folder =
                std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/fuzz").join(name);
            let tried = std::fs::read_dir(folder)
                .unwrap()
                .map(|file| target(&std::fs::read(file.unwrap().path()).unwrap()));
            assert!(tried.count() > 0);
        }
    }
}
