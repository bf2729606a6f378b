//! Files generated from the code. `SGFKIT_BLESS=1 cargo test` writes them anew.

use std::fs;
use std::path::Path;

use clap::CommandFactory;

use sgfkit::report::{field_list, rule_fields};
use sgfkit::{Code, Rules, say};

use crate::cli::{self, Cli};

fn assert_current(name: &str, wanted: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("SGFKIT_BLESS").is_some() {
        fs::write(&path, wanted).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == wanted, "{name} is stale; run SGFKIT_BLESS=1 cargo test");
}

const DATE: &str = "2026-12-29";

fn roff(text: &str) -> String {
    let line = |line: &str| {
        format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"))
    };
    text.lines().map(|text| if text.is_empty() { ".PP\n".to_owned() } else { line(text) }).collect()
}

fn manual_page(command: &clap::Command) -> std::io::Result<(String, String)> {
    let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
    let manual = clap_mangen::Man::new(command.clone())
        .title(title)
        .date(DATE)
        .source("sgfkit")
        .manual("sgfkit manual");
    let mut bytes = Vec::new();
    manual.render_title(&mut bytes)?;
    manual.render_name_section(&mut bytes)?;
    manual.render_synopsis_section(&mut bytes)?;
    manual.render_description_section(&mut bytes)?;
    let after = command
        .get_after_long_help()
        .or(command.get_after_help())
        .map(ToString::to_string)
        .unwrap_or_default();
    let (notes, examples) = after.split_once("Examples:\n").unwrap_or((&after, ""));
    if !notes.trim().is_empty() && !notes.starts_with("Exit status") {
        bytes.extend(format!(".PP\n{}", roff(notes.trim())).bytes());
    }
    manual.render_options_section(&mut bytes)?;
    if command.has_subcommands() {
        manual.render_subcommands_section(&mut bytes)?;
    }
    let statuses =
        cli::AFTER_HELP.lines().skip(1).take(3).filter_map(|line| line.trim().split_once("  "));
    let mut page = String::from_utf8_lossy(&bytes).into_owned() + ".SH EXIT STATUS\n";
    page.extend(statuses.map(|(status, meaning)| format!(".TP\n{status}\n{}", roff(meaning))));
    page.extend(
        (!examples.is_empty()).then(|| format!(".SH EXAMPLES\n.nf\n{}.fi\n", roff(examples))),
    );
    page += ".SH SEE ALSO\n.BR sgfkit (1),\n.BR sgfkit\\-rules (5)\n";
    let tidy: String = page
        .replace(".br\n\n.br\n", ".sp\n")
        .lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect();
    Ok((manual.get_filename(), tidy))
}

#[test]
fn manual_pages_are_current() {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let commands =
        root.get_subcommands().flat_map(|command| command.get_subcommands().chain([command]));
    for command in commands.chain([&root]) {
        let (name, page) = manual_page(command).unwrap();
        assert_current(&format!("man/{name}"), &page);
    }
}

#[test]
fn the_manual_page_of_rule_files_is_current() {
    let mut page = format!(
        ".TH SGFKIT\\-RULES 5 {DATE} sgfkit \"sgfkit manual\"\n.SH NAME\nsgfkit\\-rules \\- the format of rule files\n.SH DESCRIPTION\n"
    );
    page += &roff(
        "A rule file is TOML, and can stand wherever the name of a rule set can.\n\
         It must have format = 1, and may have a name.\n\
         With base, the name of a preset, it lists only the fields that differ;\nwithout, it lists them all, but may leave out button, cleanup-phases and friendly-pass.",
    );
    page += ".SH FIELDS\n";
    for (key, meaning, choices) in rule_fields() {
        page += &format!(
            ".TP\n.B {}\n{}",
            key.replace('-', "\\-"),
            roff(&format!("{meaning}.\nValues: {choices}."))
        );
    }
    let example = "format = 1\nname = \"club\"\nbase = \"japanese\"\nko = \"positional\"\nkomi = 7";
    assert_eq!(Rules::from_toml(example).unwrap().name(), "club");
    page +=
        &format!(".SH EXAMPLES\n.nf\n{}.fi\n.SH SEE ALSO\n.BR sgfkit\\-rules (1)\n", roff(example));
    assert_current("man/sgfkit-rules.5", &page);
}

#[test]
fn short_help_fits_a_screen_and_long_help_has_examples() {
    let mut root = Cli::command().disable_help_subcommand(true).term_width(100);
    root.build();
    for command in root.get_subcommands_mut() {
        let short = command.render_help().to_string();
        assert!(short.lines().count() <= 32, "{short}");
        assert!(
            command.render_long_help().to_string().contains("Examples:\n  sgfkit "),
            "{}",
            command.get_name()
        );
    }
}

#[test]
fn every_command_has_a_job() {
    let (root, mut listed) = (Cli::command(), cli::help::JOBS.map(|job| job.1).concat());
    let mut commands: Vec<_> = root.get_subcommands().map(clap::Command::get_name).collect();
    commands.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, commands);
}

#[test]
fn the_list_of_fields_is_current() {
    let mut page = String::from(
        "# Fields\n\nA field is a fact about a game. You can use it as a column, in a [condition](collections.md#choosing-games), or to\n\
         group games, as in `sgfkit info games/ --where 'year >= 2000' --fields black,white,result`. Names in capitals are\n\
         the SGF properties that the fields come from.\n\n\
         `sgfkit info --list-fields` prints the same list. This page is generated from `src/collection/query/fields.rs`.\n\n| Field | Meaning |\n|---|---|\n",
    );
    field_list().iter().for_each(|row| say!(page, "| `{}` | {} |", row[0], row[1]));
    assert_current("docs/fields.md", &page);
}

#[test]
fn the_list_of_findings_is_current() {
    let mut page = String::from(
        "# Findings\n\n`sgfkit validate games/` checks the syntax, the game information and every move of each record. It reports\n\
         each problem as a finding with one of these codes. `--summary` counts the findings by code, and\n\
         `sgfkit explain CODE` describes one, with an example.\n\n\
         An error makes the exit status 1. Warnings and notes do not, unless you give `--strict` for the warnings, or\n\
         `--deny CODE`. `--allow CODE` drops a finding. A quirk is a note that is so common that a text report only\n\
         counts it; `--all` lists those too. [`fix`](formats.md#what-fix-changes) repairs what is certain.\n\n\
         This page is generated from `src/check/code.rs`.\n\n\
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
