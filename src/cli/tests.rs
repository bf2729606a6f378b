//! Files generated from the code. `SGFKIT_BLESS=1 cargo test` writes them anew.

use std::fs;
use std::path::Path;

use clap::CommandFactory;

use super::Cli;
use super::text::say;
use crate::check::Code;

fn assert_current(name: &str, wanted: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("SGFKIT_BLESS").is_some() {
        fs::write(&path, wanted).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == wanted, "{name} is stale; run SGFKIT_BLESS=1 cargo test");
}

#[test]
fn manual_pages_are_current() {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let commands =
        root.get_subcommands().flat_map(|command| command.get_subcommands().chain([command]));
    for command in commands.chain([&root]) {
        let manual =
            clap_mangen::Man::new(command.clone()).source("sgfkit").manual("sgfkit manual");
        let mut page = Vec::new();
        manual.render(&mut page).unwrap();
        assert_current(
            &format!("man/{}", manual.get_filename()),
            &String::from_utf8(page).unwrap(),
        );
    }
}

#[test]
fn the_list_of_fields_is_current() {
    let mut page = String::from(
        "# Fields\n\nThe columns of `info`, which `--where`, `--fields` and `--by` take too. Generated from\n\
         `src/query/fields.rs`; `sgfkit info --list-fields` prints the same.\n\n| Field | Meaning |\n|---|---|\n",
    );
    super::commands::info::field_list()
        .iter()
        .for_each(|row| say!(page, "| `{}` | {} |", row[0], row[1]));
    assert_current("docs/fields.md", &page);
}

#[test]
fn the_list_of_findings_is_current() {
    let mut page = String::from(
        "# Findings\n\nGenerated from `src/check/code.rs`; `sgfkit explain CODE` prints the same text.\n\
         A quirk is a note so common that text reports only count it, unless `--all` is given.\n\n\
         | Code | Severity | Meaning |\n|---|---|---|\n",
    );
    for code in Code::ALL {
        let about = code.about();
        say!(
            page,
            "| `{}` | {} | {}. {} |",
            about.name,
            code.level_name(),
            about.summary,
            about.detail
        );
    }
    assert_current("docs/findings.md", &page);
}
