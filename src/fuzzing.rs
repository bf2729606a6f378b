//! What the targets in `.fuzz/` run, and the laws that they hold the code to. It is not part of the
//! library's API.

use crate::collection::query::facts::Facts;
use crate::formats::{InputFormat, Losses, gtp, json_text, katago};
use crate::go::Referee;
use crate::record::review::Review;
use crate::record::stones::Stones;
use crate::record::{Preferences, standard_form};
use crate::sgf::stream::Stream;
use crate::sgf::{GameTree, Outline, Tree, unescaped_text};
use crate::{Corrections, Editor, Names, Sheet};
use crate::{Drawing, Filter, Game, Scorer, Search, Symmetry, games};

const SAMPLE: &[u8] =
    b"(;SZ[5]PB[Ansa]BR[3d]DT[1846-09-11]KM[6.5]AB[ab][ba]AW[bb][ca];W[aa];B[];W[dd];B[ba])";

fn each_import(format: InputFormat, mut bytes: &[u8], mut visit: impl FnMut(&GameTree)) {
    let read = Stream::open(&mut bytes, &mut Vec::new()).split(format.cutter(), |piece| {
        if let Some(Ok((tree, _))) = piece.text.ok().and_then(|text| format.import(text, None)) {
            let (written, mut outline) = (tree.to_sgf(), Outline::default());
            let again =
                outline.parse(&written, Some(encoding_rs::UTF_8)).expect("an import parses");
            assert!(
                format == InputFormat::Json || again.faults().is_empty(),
                "an import is well formed"
            );
            visit(&tree);
        }
        true
    });
    read.expect("memory can be read");
}

/// Any text can be validated and kept byte for byte, and its tree survives the way through JSON.
pub fn sgf(bytes: &[u8]) {
    let content = |tree: Tree<'_>| {
        let node = |node| {
            let values = tree.properties(node).flat_map(|property| {
                property.raw_values().map(move |raw| {
                    (
                        property.name().into_owned(),
                        unescaped_text(&tree.charset().escaped_bytewise(raw)).into_owned(),
                    )
                })
            });
            (tree.parent(node), values.collect::<Vec<_>>())
        };
        tree.all_nodes().map(node).collect::<Vec<_>>()
    };
    for game in games(bytes).flatten() {
        game.validate(None);
        assert_eq!(game.to_tree().to_sgf(), game.tree().source());
        let mut standard = game.standard_tree(game.tree(), game.tree().all_nodes());
        let (mut line, mut games) = (Vec::new(), 0);
        standard.declare();
        json_text::write(standard.view(), "-", 1, &mut line);
        // A guess may have rested on a damaged `CA` alone. Without it, any reader finds UTF-8.
        let mut read_again = standard.clone();
        read_again.read_charset(None);
        if read_again.view().charset().is_utf8() {
            standard = read_again;
            standard.declare();
        }
        each_import(InputFormat::Json, &line, |again| {
            assert_eq!(content(again.view()), content(standard.view()));
            games += 1;
        });
        assert_eq!(games, 1);
    }
}

/// The first byte chooses among GIB, NGF, UGF and JSON.
pub fn formats(bytes: &[u8]) {
    use InputFormat::{Gib, Json, Ngf, Ugf};
    let Some((choice, bytes)) = bytes.split_first() else { return };
    InputFormat::of(bytes, "");
    each_import([Gib, Ngf, Ugf, Json][usize::from(choice % 4)], bytes, |tree| {
        drop(tree.as_game().validate(None))
    });
}

/// The text is tried both as a condition and as a pattern.
pub fn queries(bytes: &[u8]) {
    let (text, game) = (
        String::from_utf8_lossy(bytes),
        games(SAMPLE).flatten().next().expect("the sample parses"),
    );
    let record = game.record().expect("the sample is Go");
    match text.parse::<Filter>() {
        Ok(Filter { condition, .. }) => {
            let (preferences, mut referee) = (Preferences::default(), Referee::default());
            let terms = preferences.terms(&record);
            let mut facts = Facts::new(&record, &terms, &game, &mut referee);
            assert!(condition.admits(&mut facts) || !condition.objection(&mut facts).is_empty());
        }
        Err(error) => assert!(error.to_string().ends_with('^')),
    }
    if let Ok(search) = text.parse().and_then(Search::new) {
        let matches = search
            .in_both_colors()
            .with_variations()
            .local()
            .matches(&game)
            .expect("the sample is Go");
        assert!(matches.iter().all(|found| record.size.contains(found.corner)));
    }
}

/// From reading through repair, reshaping, export and counting.
pub fn whole(bytes: &[u8]) {
    let repaired = |game: &Game<'_>| game.repair().expect("SGF can be repaired");
    for game in games(bytes).flatten() {
        let once = repaired(&game);
        if once.changed {
            let again = games(&once.text).flatten().next().expect("a repaired game parses");
            assert!(!repaired(&again).changed, "a second repair changes nothing");
        }
        let Ok(record) = game.record() else { continue };
        let mut tree = game.to_tree();
        tree.turn(Symmetry::ROTATE_90)
            .and_then(|()| tree.swap_colors())
            .map(|()| tree.to_sgf())
            .ok();
        let (preferences, mut losses, mut out) =
            (Preferences::default(), Losses::new(), Vec::new());
        let (terms, mut referee) = (preferences.terms(&record), Referee::default());
        let _ = gtp::write(&record, &terms, &mut referee, &mut losses, &mut out);
        katago::write(&record, &terms, ("-", true), &mut referee, &mut losses, &mut out);
        Stones::of(&record).fingerprint();
        let _ = crate::Encoder::new().encode(&game);
        let _ = crate::Tracer::new(20, crate::Region::Halves(1, -1)).lines(&game);
        // Counting a large board is slow, and tries the same code.
        if record.size.area() <= 81 {
            Scorer::new().count(&game).expect("no option can be wrong");
        }
    }
}

/// The text is read as a typed diagram, and as SGF it is drawn in every way that needs no reading.
pub fn diagrams(bytes: &[u8]) {
    each_import(InputFormat::Diagram, bytes, |tree| drop(Drawing::new().text(&tree.as_game())));
    let mut drawing = Drawing::new().with_comments();
    drawing.choice.all_variations = true;
    // A large board only takes longer.
    for game in games(bytes)
        .flatten()
        .filter(|game| game.size().is_ok_and(|size| size.area() <= 361))
        .take(2)
    {
        let text = drawing.text(&game).unwrap_or_default();
        assert!(text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')), "ASCII is only text");
        let asked = crate::render::problems::ProblemChoice {
            numbers: 1..=u32::MAX,
            to_play: None,
            solving: None,
            ..Default::default()
        };
        let _ = (drawing.sensei(&game), drawing.problems(&game, &asked));
        let page = drawing.html(&game, "").unwrap_or_default();
        assert!(!page.contains("<script"), "a record's text stays text");
        if game.size().is_ok_and(|size| size.area() <= 25) {
            let page = drawing.player(&game, &mut Default::default());
            assert!(page.is_err() || page.is_ok_and(|page| page.matches("</script").count() == 2));
        }
    }
}

/// The text is tried both as a table of corrections and as a list of names.
pub fn tables(bytes: &[u8]) {
    let game = games(SAMPLE).flatten().next().expect("the sample parses").read_from("a.sgf", 1);
    let Ok(sheet) = Sheet::read(bytes, None) else { return };
    let (table, names) = (Corrections::read(&sheet, "".as_ref()), Names::read(&sheet));
    assert!(
        table.as_ref().err().into_iter().chain(names.as_ref().err()).all(|fault| fault.line > 0)
    );
    let editor = Editor { table: table.ok(), names: names.ok(), ..Editor::default() };
    let corrections = editor.corrections(&game, &mut Default::default(), &mut Default::default());
    if let Ok(Some(text)) =
        corrections.and_then(|corrections| Ok(editor.edit(&game, corrections, false)?.text))
    {
        let edited = games(&text).flatten().next().expect("an edited game parses");
        assert!(!edited.is_damaged() && edited.moves() == game.moves(), "an edit leaves the moves");
    }
}

/// The text is tried as each value that has a grammar of its own, and its lines as a stored review.
pub fn values(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for name in ["RE", "DT", "BR", "RU", "KM", "TM", "HA", "XR"] {
        let mut tree = GameTree::new(crate::Size::STANDARD);
        tree.push_text(Tree::ROOT, name, &text);
        tree.as_game().validate(None);
        if let Ok(standard) = standard_form(name, &text, None) {
            let again = standard_form(name, &standard, None);
            assert_eq!(again, Ok(standard), "what we write, we read back");
        }
    }
    if let Some(review) = Review::from_values(&Vec::from_iter(text.lines())) {
        assert_eq!(Review::from_values(&review.to_values()).as_ref(), Some(&review));
        let game = games(SAMPLE).flatten().next().expect("the sample parses");
        crate::report::review_text(&game, &review);
    }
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
            ("diagrams", super::diagrams),
            ("tables", super::tables),
            ("values", super::values),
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
