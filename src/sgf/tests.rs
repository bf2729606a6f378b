use proptest::prelude::*;

use super::stream::{Cutter, Stream};
use super::*;
use crate::testing::seeded;

type Shape = Vec<(NodeIndex, Vec<(String, Vec<Vec<u8>>)>)>;

fn shape(tree: Tree<'_>) -> Shape {
    let property = |p: Property<'_>| (p.name().into(), p.raw_values().map(Vec::from).collect());
    let node = |n| (tree.parent(n).unwrap_or(0), tree.properties(n).map(property).collect());
    tree.all_nodes().map(node).collect()
}

fn pieces(text: &[u8]) -> Vec<Vec<u8>> {
    let mut pieces = Vec::new();
    let keep = |piece: super::stream::Piece<'_>| {
        pieces.extend(piece.text.map(Vec::from));
        true
    };
    Stream::open(&mut &*text, &mut Vec::new()).split(Cutter::SGF, keep).unwrap();
    pieces
}

/// Each game written again on one line, with its faults.
fn reread(text: &str) -> Vec<(String, Vec<FaultKind>)> {
    let reread = |piece: &Vec<u8>| {
        let mut outline = Outline::default();
        let tree = outline.parse(piece, None).unwrap();
        let mut out = Vec::new();
        write::tree(tree, write::Layout::Wrapped, &mut out);
        let faults = tree.faults().iter().map(|fault| fault.kind).collect();
        (String::from_utf8(out).unwrap().replace('\n', ""), faults)
    };
    pieces(text.as_bytes()).iter().map(reread).collect()
}

#[test]
fn each_fault_is_reported_and_the_rest_is_kept() {
    use FaultKind::*;
    for (text, wanted, fault) in [
        ("From: x (y)\n(;B[aa])", "(;B[aa])", TextOutsideGame),
        ("(;B[aa]));W[bb])", r"(;B[aa]XO[unread:);W[bb\])])", SgfOutsideGame),
        (";GM[1];B[aa](;W[bb])(;W[cc]))", "(;GM[1];B[aa](;W[bb])(;W[cc]))", MissingOpenParen),
        ("(GM[1];B[aa])", "(;GM[1];B[aa])", MissingSemicolon),
        ("(;GM[1]((;B[aa])))", "(;GM[1];B[aa])", DoubledParen),
        ("(;GM[1]()(;B[aa]))", "(;GM[1];B[aa])", EmptyVariation),
        ("(;GM[1](;B[aa]);B[bb])", "(;GM[1](;B[aa])(;B[bb]))", NodeAfterVariation),
        ("(;PB[x] some words ;B[aa])", "(;PB[x]XO[unread:some words];B[aa])", StrayText),
        ("(;GM[1]\0\0;B[aa])", "(;GM[1];B[aa])", NulByte),
        ("(;;B[aa][bb][cc])", "(;;B[aa][bb][cc])", SetupAsMove),
        ("(;KM;B[aa])", "(;;B[aa])", MissingValue),
        ("(;[x];B[aa])", r"(;XO[unread:[x\]];B[aa])", ValueWithoutName),
        ("(;PB[a [4k]];B[aa])", r"(;PB[a [4k\]];B[aa])", UnescapedBracket),
        ("(;C[a [4k]: hi :) ok];B[aa])", r"(;C[a [4k\]: hi :) ok];B[aa])", UnescapedBracket),
        ("(;C[(see [1]) now];B[aa])", r"(;C[(see [1\]) now];B[aa])", UnescapedBracket),
        ("(;B[aa;W[bb])", "(;B[aa];W[bb])", MissingBracket),
        ("(;B[aa];W[bb]\n", "(;B[aa]XO[cut:];W[bb])", Unclosed),
        ("(;B[aa];W[b", "(;B[aa]XO[cut:W[b];)", Truncated),
        ("a];B[cc](;W[dd]))(;W[ee]))", r"(;B[cc]XO[unread:a\]](;W[dd])(;W[ee]))", LostStart),
    ] {
        assert_eq!(reread(text), [(wanted.to_owned(), vec![fault])], "{text}");
    }
}

#[test]
fn a_damaged_game_does_not_swallow_the_next() {
    for cut_short in ["(;PB[a]PW[b];B[aa]\n", "(;PB[a]PW[b];B[a", "(;PB[a]PW[b];B[aa]C[so"] {
        let games = reread(&format!("{cut_short}(;PB[c]PW[d];B[bb])(;PB[e];B[cc])"));
        assert_eq!(games.len(), 3, "{cut_short}");
        assert!(games[0].1[0].is_damage());
        assert_eq!(games[1], ("(;PB[c]PW[d];B[bb])".to_owned(), vec![]));
    }
}

#[test]
fn game_information_in_variations_does_not_split_a_game() {
    assert_eq!(reread("(;GM[1];B[aa](;PB[a]PW[b];W[bb])(;PB[c]SZ[19];W[cc]))").len(), 1);
}

/// The games that a text is cut into, with `?` after one whose end is unclear.
fn cut(text: &str) -> Vec<String> {
    let mut games = Vec::new();
    let keep = |piece: super::stream::Piece<'_>| {
        let text = String::from_utf8_lossy(piece.text.unwrap().trim_ascii());
        games.push(format!("{text}{}", if piece.has_unclear_end { "?" } else { "" }));
        true
    };
    Stream::open(&mut text.as_bytes(), &mut Vec::new()).split(Cutter::SGF, keep).unwrap();
    games
}

#[test]
fn games_are_told_from_variations() {
    // `|` is where the text must be cut.
    for case in [
        "(;GM[1]SZ[19];B[cc]\n|(;PB[Ann];B[pd])\n|(;PB[Cy];B[dd])",
        "(;AB[aa]AW[bb];B[cc](;W[dd])|(;AB[aa]AW[cc];B[dd])",
        "(;AB[aa]AW[bb];B[cc]|(;AB[aa]AW[cc];B[dd]|(;AB[dd]AW[cc];B[ee])",
        "(;AB[aa]C[Prob|(;AB[bb]AW[cc];B[dd])",
        "(;B[pd];W[d|(;B[dd];W[pp])",
        "(;B[pd];W[dd]\n?|(;B[dd];W[pp])",
        "(;GM[1];B[pd]C[Good game])\n|q];B[cc](;W[qq])(;W[pp]))\n|(;B[dd])",
        "(;GM[1];B[pd]\n|(;GM[1];B[dd])\n|];B[cc])\n|(;GM[1])",
        "];B[cc])|(;GM[1])",
        "(;GM[1];B[pd]);W[dd])|(;GM[1])",
        "(;GM[1];B[aa];W[bb]\n(;B[cc])\n(;B[dd])",
        "(;B[aa](;W[bb])(;W[cc])",
        "(;GM[1](;AB[aa]AW[bb])(;AB[cc]AW[dd])(;AB[ee]AW[f",
        "(;GM[1](;AB[aa]AW[bb])(;AB[cc]AW[dd])?",
        "(;SZ[9](;PB[a];B[cc])(;PB[c];B[dd])?",
        "(;GN[Book];B[pd](;W[dd]PB[a])(;W[dp]PB[b])",
        r"(;C[as in (;GM[1\]FF[4\];B[aa\])]PB[x];B[bb])",
    ] {
        let wanted: Vec<_> = case.split('|').map(|game| game.replace("\n?", "?")).collect();
        let wanted: Vec<_> = wanted.iter().map(|game| game.trim()).collect();
        assert_eq!(cut(&case.replace(['|', '?'], "")), wanted);
    }
}

#[test]
fn many_unclosed_games_are_cut_in_one_pass() {
    let games = cut(&"(;AB[aa]AW[bb];B[cc]\n(;AB[aa]AW[bb];B[dd])\n".repeat(50_000));
    assert_eq!(games.len(), 100_000);
}

#[test]
fn a_large_tree_keeps_the_game_information_of_its_branches() {
    let branch = format!("(;PB[a]C[{}];B[pd])", "x".repeat(1000));
    assert_eq!(cut(&format!("(;GM[1]GN[Book]{})", branch.repeat(2000))).len(), 1);
}

#[test]
fn a_plain_move_may_have_more_values() {
    assert_eq!(
        reread("(;;B[aa] [bb];W[cc]C[x])"),
        [("(;;B[aa][bb];W[cc]C[x])".to_owned(), vec![])]
    );
}

#[test]
fn depth_costs_no_stack() {
    let text = "(;B[aa](;W[bb])".repeat(200_000) + &")".repeat(200_000);
    assert_eq!(reread(&text)[0].1, []);
}

#[test]
fn text_is_unescaped_and_its_breaks_are_unified() {
    let mut outline = Outline::default();
    let tree = outline.parse(b"(;C[a\\]\\\\\\n\\\r\nb\r\nc\n\rd\te])", None).unwrap();
    let comment = tree.property(0, Id::C).unwrap();
    assert_eq!(comment.text(), "a]\\nb\nc\nd e");
    assert_eq!(comment.simple_text(), "a]\\nb c d e");
}

#[test]
fn trail_bytes_are_read_under_both_escaping_conventions() {
    for text in
        [&b"(;CA[Big5]PB[\xA6\x5D\xA5\x5C]PW[x])"[..], b"(;CA[Big5]PB[\xA6\\\x5D\xA5\\\x5C]PW[x])"]
    {
        let mut outline = Outline::default();
        let tree = outline.parse(text, None).unwrap();
        assert_eq!(tree.property(0, Id::PB).unwrap().text(), "因功");
        assert_eq!(tree.faults(), []);
        let mut written = Vec::new();
        write::tree(tree, write::Layout::Wrapped, &mut written);
        let again = outline.parse(&written, None).unwrap();
        assert_eq!(again.property(0, Id::PB).unwrap().text(), "因功");
    }
}

#[test]
fn text_is_set_in_the_games_charset_if_that_can_hold_it() {
    let with_white = |name: &str| {
        let mut outline = Outline::default();
        let mut tree =
            GameTree::verbatim(outline.parse(b"(;CA[Big5]PB[\xA6\x5D\xA5\x5C])", None).unwrap());
        tree.set(tree.root(), "PW", name).unwrap();
        tree.to_sgf()
    };
    assert_eq!(with_white("功"), b"(;CA[Big5]PB[\xA6\x5D\xA5\x5C]PW[\xA5\x5C])");
    assert_eq!(with_white("이"), "(;CA[UTF-8]PB[因功]PW[이])".as_bytes());
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let text = r"[a-c\]\[\\();: \n碁é]{0,8}"
        .prop_map(|text| text.replace('\\', r"\\").replace(']', r"\]"));
    let texts = prop::collection::vec(text.prop_map(String::into_bytes), 1..3);
    let point = || "([a-zA-Z]{2})?".prop_map(String::into_bytes);
    let (points, one_point) =
        (prop::collection::vec(point(), 1..3), prop::collection::vec(point(), 1));
    let property = prop_oneof![("C|LB|XY|PRIVATE", texts), ("AB", points), ("B|W", one_point)];
    let node = (0..4_usize, prop::collection::vec(property, 0..3));
    prop::collection::vec(node, 1..30).prop_map(|nodes| {
        let mut path: Vec<NodeIndex> = Vec::new();
        let attach = |(id, (climb, properties)): (NodeIndex, (usize, _))| {
            path.truncate(path.len().saturating_sub(climb.saturating_sub(1)).max(1));
            let parent = path.last().copied().unwrap_or(0);
            path.push(id);
            (parent, properties)
        };
        (0..).zip(nodes).map(attach).collect()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_written_collection_is_read_back_whole(games in prop::collection::vec(any_shape(), 1..4)) {
        let mut text = Vec::new();
        for game in &games {
            let parents: Vec<_> = game.iter().map(|node| node.0).collect();
            write::nodes(&parents, write::Layout::Wrapped, &mut text, |node, writer| {
                game[node as usize].1.iter().for_each(|(name, values)| writer.raw(name, values));
            });
        }
        let pieces = pieces(&text);
        prop_assert_eq!(pieces.len(), games.len());
        let mut outline = Outline::default();
        for (piece, game) in pieces.iter().zip(&games) {
            let tree = outline.parse(piece, None).unwrap();
            prop_assert_eq!(&shape(tree), game);
            prop_assert_eq!(tree.faults(), []);
            let mut again = Vec::new();
            write::tree(tree, write::Layout::Wrapped, &mut again);
            prop_assert_eq!(&again, piece);
        }
    }

    #[test]
    fn the_path_for_plain_moves_changes_nothing(
        text in r"\(;(;[BW]\[[a-t]{2}\]|;[BW]\[[a-cA]{0,3}\]|[();\[\] \n]|\[aa\]|C\[x\]|B){1,30}",
    ) {
        let read = |skips_optimisation| {
            let mut outline = Outline { skips_optimisation, ..Outline::default() };
            let tree = outline.parse(text.as_bytes(), None).unwrap();
            (shape(tree), tree.main_line(), tree.faults().to_vec())
        };
        prop_assert_eq!(read(false), read(true));
    }

    #[test]
    fn an_untouched_tree_keeps_its_bytes(
        text in r"\(;(\(;|[();\[\]\\ \n]|;B\[aa\]|;W\[b|C\[|PB\[x\]|W|x|é){1,40}",
    ) {
        let mut outline = Outline::default();
        let tree = outline.parse(text.as_bytes(), None).unwrap();
        let owned = GameTree::verbatim(tree);
        prop_assert_eq!(String::from_utf8(owned.to_sgf()).unwrap(), &*text);
        prop_assert_eq!((shape(owned.view()), owned.view().main_line()), (shape(tree), tree.main_line()));
    }

    #[test]
    fn an_edited_tree_is_read_back_as_it_is(
        game in any_shape(),
        edits in prop::collection::vec((0..6_u8, any::<prop::sample::Index>()), 0..8),
    ) {
        let (mut text, mut outline) = (Vec::new(), Outline::default());
        let parents: Vec<_> = game.iter().map(|node| node.0).collect();
        write::nodes(&parents, write::Layout::Wrapped, &mut text, |node, writer| {
            game[node as usize].1.iter().for_each(|(name, values)| writer.raw(name, values));
        });
        let mut owned = GameTree::verbatim(outline.parse(&text, None).unwrap());
        for (edit, place) in edits {
            let node = *place.get(&owned.nodes().collect::<Vec<_>>());
            match edit {
                0 => drop(owned.add_move(node, crate::go::Color::White, None)),
                1 => owned.remove_node(node),
                2 => owned.promote(node),
                3 => drop(owned.remove(node, "B")),
                4 => owned.set(node, "C", "碁]\\").unwrap(),
                _ => owned.set(node, "AB", vec![crate::go::Point::new(1, 2)]).unwrap(),
            }
        }
        let written = owned.to_sgf();
        let again = outline.parse(&written, None).unwrap();
        prop_assert_eq!((shape(again), again.faults()), (shape(owned.view()), &[][..]));
    }

    #[test]
    fn garbage_is_tiled_and_whatever_parses_is_written_cleanly(
        text in r"(\(;|[();\[\]\\ ]|;B\[aa\]|GM\[1\]|C\[|PB\[x\]|W|x|é){1,40}",
    ) {
        let pieces = pieces(text.as_bytes());
        prop_assert_eq!(pieces.concat(), text.as_bytes());
        for piece in &pieces {
            let mut outline = Outline::default();
            let Ok(tree) = outline.parse(piece, None) else { continue };
            let (mut written, nodes) = (Vec::new(), tree.nodes().len());
            write::tree(tree, write::Layout::Wrapped, &mut written);
            let again = outline.parse(&written, None).unwrap();
            prop_assert_eq!(again.nodes().len(), nodes);
        }
    }
}

#[test]
fn a_charset_that_is_set_describes_the_text() {
    let mut tree =
        crate::games(b"(;CA[ISO-8859-1]PB[J\xf6rg];B[tt])").next().unwrap().unwrap().to_tree();
    assert!(tree.set(tree.root(), "CA", "GBK").is_err());
    tree.set(tree.root(), "CA", "UTF-8").unwrap();
    assert_eq!(tree.to_sgf(), "(;CA[UTF-8]PB[Jörg];B[tt])".as_bytes());
    let last = tree.main_line().last().unwrap();
    assert_eq!(tree.get::<Option<crate::go::Point>>(last, "B"), Some(None));
}
