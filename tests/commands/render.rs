use crate::support::{EAR, Scratch, pipe, run, testdata};

#[test]
fn move_127_is_marked() {
    let out = run(&["render", EAR, "--move", "127", "--no-header"]).out;
    let row = out.lines().find(|line| line.starts_with("11 ")).unwrap();
    assert_eq!(row.find("(X)").unwrap() + 1, out.find('K').unwrap());
    assert!(out.contains("Move 127: Black K11"), "{out}");
}

#[test]
fn the_start_has_the_setup_of_later_nodes_and_star_points() {
    let wanted = "   A B C D E\n 5 X . . . . 5\n 4 . . . . . 4\n 3 . . + . . 3\n 2 . . . . . 2\n 1 . . . . . 1\n";
    assert!(pipe("(;SZ[5];AB[aa];W[bb])", &["render", "--move", "0"]).out.starts_with(wanted));
}

#[test]
fn a_move_past_the_end_is_refused() {
    let run = run(&["render", EAR, "--move", "326"]);
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    assert!(run.err.contains("the game has 325 moves"), "{}", run.err);
}

/// `SGFKIT_BLESS=1 cargo test` writes the files anew; look at them before committing.
#[test]
fn each_back_end_draws_its_golden_file() {
    for (form, name) in [
        ("ascii", "ascii.txt"),
        ("unicode", "unicode.txt"),
        ("sensei", "sensei.txt"),
        ("svg", "svg"),
        ("html", "html"),
    ] {
        let drawn =
            run(&["render", &testdata("markup.sgf"), "--moves", "all", "--comments", "--to", form])
                .out;
        // The font is the same in every picture, and only hides the differences.
        let drawn = drawn.split_once("base64,").map_or(drawn.clone(), |(head, rest)| {
            head.to_owned() + &rest[rest.find(')').unwrap()..]
        });
        let path = testdata(&format!("golden/markup.{name}"));
        if std::env::var_os("SGFKIT_BLESS").is_some() {
            std::fs::write(&path, &drawn).unwrap();
        }
        assert_eq!(drawn, std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), "{form}");
        assert!(form != "ascii" || drawn.is_ascii());
        assert!(!(matches!(form, "svg" | "html") && drawn.contains("<b>Ansa")));
    }
}

#[test]
fn a_png_shows_the_stones_and_their_numbers() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[3];B[aa];W[cc])").run(&[
        "render",
        "a.sgf",
        "--moves",
        "all",
        "--no-coordinates",
        "--scale",
        "1",
        "-o",
        "a.png",
    ]);
    let picture = resvg::tiny_skia::Pixmap::load_png(scratch.path("a.png")).unwrap();
    let brightness = |x, y| picture.pixel(x, y).unwrap().blue();
    assert_eq!([brightness(20, 29), brightness(72, 81), brightness(42, 42)], [0, 255, 0x72]);
    assert!((25..35).any(|x| brightness(x, 29) > 128), "the number on the black stone");
}

#[test]
fn the_whole_game_has_the_notes_of_the_books() {
    let out = run(&["render", EAR, "--moves", "all"]).out;
    let notes: Vec<&str> = out.lines().filter(|line| line.contains(" = ")).collect();
    let wanted = [
        "43, 49 = 33",
        "46, 263 = 40",
        "232, 240, 246, 252, 258, 264, 270, 276, 282, 288, 294, 300, 306, 311 = 180",
        "237, 243, 249, 255, 261, 267, 273, 279, 285, 291, 297, 303, 309 = 229",
        "274 = 104",
        "313 = 238",
        "321 = 29",
        "322 = 107",
        "323 = 36",
        "324 = 203",
        "325 = 253",
    ];
    assert_eq!(notes, wanted);
}

#[test]
fn figures_follow_the_record() {
    let text = "(;SZ[5];B[aa](;W[bb];B[cc]FG[0:Later]MN[7];W[dd](;B[ee])(;B[ea]))(;W[ab]))";
    let out = pipe(text, &["render", "--per-figure", "50", "--all-variations"]).out;
    let captions: Vec<&str> = out.lines().filter(|line| line.ends_with(')')).collect();
    assert_eq!(
        captions,
        [
            "Figure 1 (1-2)",
            "Diagram 1 (instead of 2 in Figure 1)",
            "Later (7-9)",
            "Diagram 2 (instead of 9 in Later)"
        ]
    );
}

#[test]
fn a_problem_is_cropped_and_its_open_sides_stay_open() {
    let out = pipe("(;AB[ba]AW[bb])", &["render", "--no-coordinates"]).out;
    assert!(
        out.starts_with("+---------\n| . X . .\n| . O . .\n| . . . .\n| . . . +\nStart"),
        "{out}"
    );
}

#[test]
fn a_picture_holds_one_game_and_a_directory_all() {
    let scratch = Scratch::new();
    scratch.write("two.sgf", "(;SZ[5];B[aa];W[bb])(;SZ[52];B[ZZ])");
    assert_eq!(scratch.run(&["render", "two.sgf", "-o", "x.svg"]).status, 2);
    assert!(!scratch.path("x.svg").exists());
    scratch.run(&["render", "two.sgf", "--to", "svg", "--per-figure", "1", "--out-dir", "out"]);
    assert!(
        scratch.read("out/two-0001-fig02.svg").contains("Figure 2")
            && scratch.read("out/two-0002.svg").contains(">BB<")
    );
}

#[test]
fn replay_lists_moves_captures_and_faults() {
    let text = "(;SZ[9]AB[ab][ba]AW[bb][ca];W[aa]C[Ko];B[ba];W[])";
    let wanted = "    setup of 4 points\n  1 W A9    captures 1: B9\n      Ko\n  2 B B9    captures 1: A9  illegal: retakes a ko at once, repeating the starting position\n  3 W pass\nCaptures: Black 1, White 1.\n";
    assert_eq!(pipe(text, &["replay", "--comments"]).out, wanted);
    let rows = pipe(text, &["replay", "--boards", "--format", "jsonl"]).rows();
    assert_eq!(
        (rows.len(), &rows[0]["board"][0], &rows[0]["captured"][0]),
        (3, &"O.O......".into(), &"B9".into())
    );
}

#[test]
fn a_variation_of_a_variation_follows_its_parent() {
    let text = "(;SZ[5];B[aa](;W[bb])(;W[cc](;B[dd])(;B[ee]))(;W[ab]))";
    let out = pipe(text, &["render", "--all-variations"]).out;
    let captions: Vec<&str> = out.lines().filter(|line| line.starts_with("Diagram")).collect();
    let wanted = [
        "1 (instead of 2 in Figure 1)",
        "2 (instead of 2 in Diagram 1)",
        "3 (instead of 2 in Figure 1)",
    ];
    assert_eq!(captions, wanted.map(|caption| format!("Diagram {caption}")));
}

#[test]
fn what_a_comment_speaks_of_is_drawn_or_noted() {
    let draw = |text: &str| {
        pipe(text, &["render", "--moves", "all", "--comments", "--no-coordinates"]).out
    };
    let covered = draw("(;SZ[9];B[ee]LB[cc:A][gg:B]TR[ee]C[A or B];W[cc];B[gc]LB[gg:C]C[C])");
    assert!(
        ["A = 2", "triangle = 1", "C = B"]
            .iter()
            .all(|note| covered.lines().any(|line| line == *note)),
        "{covered}"
    );
    let twice = draw("(;SZ[9];B[ee]LB[cc:A]C[At A];W[gg]LB[cg:a]C[Now a];B[gc])");
    assert!(
        twice.contains("Figure 1 (1)\n1: At A") && twice.contains("Figure 2 (2-3)\n2: Now a"),
        "{twice}"
    );
    assert_eq!(draw("(;SZ[9];B[ee]LB[cc:A];W[gg]LB[cg:A])").matches('A').count(), 1);
}

#[test]
fn the_heading_and_the_caption_read_as_words() {
    let text = "(;SZ[3]PB[Ann]EV[Cup]RO[3]PC[Oslo]AN[Cy]DT[1999-12-30,31,2000-01-02];B[])";
    let out = pipe(text, &["render"]).out;
    assert!(out.starts_with("Ann (Black)\nCup, round 3\n30, 31 December 1999, 2 January 2000, Oslo\nCommentary by Cy\n"), "{out}");
    assert!(out.contains("Move 1: Black passes."));
    let out = pipe(text, &["render", "--title", "Final", "--caption", "The end"]).out;
    assert!(out.starts_with("Final\nCup") && out.ends_with("\nThe end\n"));
}

#[test]
fn a_count_has_its_totals_and_takes_the_dead_stones() {
    let text = "(;SZ[7]KM[0.5]RU[Japanese]AB[da:dg][gd]AW[ea:eg];B[];W[])";
    let found = pipe(text, &["render", "--overlay", "count"]).out;
    assert!(
        found.contains("Count: B+5.5")
            && found.contains("White has 0 from play and 1 from dead stones"),
        "{found}"
    );
    let total = found.lines().find(|line| line.contains("total")).unwrap();
    assert_eq!(total.split_whitespace().collect::<Vec<_>>(), ["total", "21", "15.5"]);
    let given = pipe(text, &["render", "--dead", "none", "--komi", "7", "--to", "svg"]).out;
    assert!(
        given.contains("komi 7 (given)")
            && given.contains("Only the named stones")
            && given.contains("Black's point")
    );
    assert!(
        pipe(text, &["render", "--dead", "none"]).out.contains("White has 0 from play and 0 from")
    );
    assert!(pipe(text, &["render", "--dead", "A1"]).err.contains("--dead names A1"));
}

#[test]
fn a_gif_has_a_frame_for_each_move_and_its_captures() {
    let scratch = Scratch::new();
    scratch
        .write("a.sgf", "(;SZ[3];B[aa];W[ba];B[cc];W[ab])")
        .words("render a.sgf --moves 3- --no-coordinates -o a.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(std::fs::File::open(scratch.path("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .flatten()
        .collect();
    let blue_at_a3 = |frame: &gif::Frame<'_>| {
        let row = 29_usize.checked_sub(frame.top.into())?;
        frame
            .buffer
            .as_chunks::<4>()
            .0
            .get(row * usize::from(frame.width) + 20)
            .filter(|pixel| pixel[3] > 0)
            .map(|pixel| pixel[2])
    };
    assert_eq!(frames.iter().map(blue_at_a3).collect::<Vec<_>>(), [Some(0), None, Some(0x72)]);
}

#[test]
fn a_gif_that_is_drawn_in_steps_ends_as_one_that_is_drawn_whole() {
    let scratch = Scratch::new();
    let moves = ";B[ba];W[aa]TR[ba];B[ab]LB[cc:A long label];W[bb];B[cb];W[bc];B[ac];W[cc];B[]";
    scratch.write("a.sgf", format!("(;SZ[4]{moves})"));
    let last_picture = |moves: &str| {
        scratch.words(&format!("render a.sgf --moves {moves} --caption Go -o a.gif --force"));
        let file = std::fs::File::open(scratch.path("a.gif")).unwrap();
        let frames = gif::DecodeOptions::new().read_info(file).unwrap();
        let mut shown = vec![0; usize::from(frames.width()) * usize::from(frames.height())];
        for frame in frames.into_iter().map(Result::unwrap) {
            let below = shown.iter_mut().skip(usize::from(frame.top) * usize::from(frame.width));
            let changed =
                below.zip(&*frame.buffer).filter(|pair| Some(*pair.1) != frame.transparent);
            changed.for_each(|(shown, pixel)| *shown = *pixel);
        }
        shown
    };
    assert!(last_picture("1-") == last_picture("9") && last_picture("1-7") != last_picture("9"));
}

#[test]
fn a_variation_that_starts_in_the_range_is_drawn_whole() {
    let game = "(;SZ[9](;B[aa](;W[bb];B[cc])(;W[dd];B[ee];W[ff]))(;B[gg];W[hh]))";
    let out = pipe(game, &["render", "--moves", "2", "--all-variations"]).out;
    assert!(out.contains("O3") && out.matches("Diagram").count() == 1, "{out}");
}

#[test]
fn a_variation_is_numbered_as_its_labels_have_it() {
    let game = "(;SZ[9];B[aa](;W[bb])(;W[dd];B[ee]LB[aa:1][dd:2][ee:3]C[2 is slow.]))";
    let out = pipe(game, &["render", "--all-variations", "--comments"]).out;
    assert!(out.contains("X3") && !out.contains(" = "), "{out}");
}
