//! Runs the commands that the docs show.
#![cfg(unix)]

use std::path::Path;

use crate::support::{EAR, Scratch, moves, run, testdata};

/// The commands of a page's `sh` and `console` blocks; those of the second kind come with their
/// output.
fn commands(page: &str) -> Vec<(String, Option<String>)> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page))
        .unwrap()
        .replace("\\\n", " ");
    let mut commands = Vec::new();
    for (kind, block) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        match kind {
            "sh" => commands.extend(
                block
                    .lines()
                    .filter(|line| !line.is_empty() && !line.starts_with('#'))
                    .map(|line| (line.to_owned(), None)),
            ),
            "console" => {
                let (command, output) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
                commands.push((command.to_owned(), Some(output.to_owned())));
            }
            _ => {}
        }
    }
    commands
}

fn follow(page: &str, wanted: impl Fn(&str) -> bool) -> Scratch {
    let scratch = Scratch::new();
    let ear = std::fs::read(EAR).unwrap();
    scratch
        .write("testdata/ear-reddening.sgf", &ear)
        .write("testdata/problems.sgf", std::fs::read(testdata("problems.sgf")).unwrap())
        .write("games/ear.sgf", &ear)
        .write("test/ear.sgf", &ear);
    scratch
        .write("games/other.sgf", run(&["convert", EAR, "--swap-colors", "--set", "KM=6,5"]).out);
    scratch.write(
        "games/fresh.sgf",
        format!("(;{0})(;{1})(;{2})", moves(100, 7), moves(100, 8), moves(100, 9)),
    );
    scratch.write("games/more.7z", std::fs::read(testdata("archives/two.7z")).unwrap());
    let game = |header: &str, length, seed| {
        format!("(;CA[UTF-8]PW[Bo]RE[B+R]{header}{})", moves(length, seed))
    };
    let miscounted = "(;PB[Di]PW[Bo]DT[2024-01-01]KM[0.5]RE[B+1.5]SZ[7]RU[Japanese]AB[da:dg]AW[ea:eg];B[];W[]TB[aa:cg]TW[fa:gg])";
    scratch.write("archive/old.sgf", game("PB[Cho U]", 60, 1));
    scratch.write(
        "week.sgf",
        game("PB[张栩]DT[2025-05-01]", 90, 1) + &game("PB[张栩]DT[2026-12-20]", 80, 2) + miscounted,
    );
    scratch.words("convert week.sgf -o week.zip");
    let commands: Vec<_> =
        commands(page).into_iter().filter(|(command, _)| wanted(command)).collect();
    assert!(!commands.is_empty());
    for (command, shown) in commands {
        let done = scratch.shell(&command);
        let complaints = &done.err;
        assert!(
            matches!(done.status, 0 | 1)
                && !complaints
                    .replace("sgfkit: the part `check` has no game", "")
                    .contains("sgfkit: ")
                && !complaints.contains("error: "),
            "{command}\n{complaints}"
        );
        if let Some(shown) = shown {
            assert_eq!(done.out, shown, "{command}");
        }
    }
    scratch
}

#[test]
fn the_readme() {
    follow("README.md", |command| command.starts_with("sgfkit"));
}

#[test]
fn the_worked_examples() {
    for page in [
        "docs/commands.md",
        "docs/scoring.md",
        "docs/rules.md",
        "docs/keeping.md",
        "docs/searching.md",
        "docs/training.md",
        "docs/diagrams.md",
        "docs/collections.md",
        "docs/formats.md",
    ] {
        follow(page, |command| !command.contains("--katago") && !command.starts_with("cargo"));
    }
}

#[test]
fn the_cookbook() {
    let scratch = follow("docs/cookbook.md", |command| !command.contains("parallel"));
    assert!(scratch.read("repaired/other.sgf").contains("KM[6.5]"));
    let shipped = serde_json::json!([
        ["shipped.zip/2024/2024-01-01-Di-Bo.sgf", 2, 5.5],
        ["shipped.zip/2025/2025-05-01-Cho U-Bo.sgf", 90, null],
        ["shipped.zip/2026/2026-12-20-Cho U-Bo.sgf", 80, null],
    ]);
    assert_eq!(scratch.facts("shipped.zip", "path moves komi"), shipped);
    assert_eq!(scratch.read("scores.csv").lines().count(), 8);
    assert_eq!(scratch.read("left-out.log").matches("left out: ").count(), 2);
    assert_eq!(scratch.read("moves.csv").lines().count(), 1 + 3 * 100);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_shards() {
    let scratch = follow("docs/cookbook.md", |command| command.contains("parallel"));
    let sorted =
        |text: String| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(
        sorted(scratch.read("scores.jsonl")),
        sorted(scratch.run(&["score", "games/", "--format", "jsonl"]).out)
    );
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell]).out.contains("per-figure"), "{shell}");
    }
}
