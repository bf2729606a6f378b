//! The front page of `--help`, with the commands grouped by their job.

use clap::Command;

use sgfkit::say;

pub const JOBS: [(&str, &[&str]); 6] = [
    ("Check and correct", &["validate", "explain", "fix", "edit"]),
    ("Count", &["score", "diff", "inspect", "rules"]),
    ("Ask a collection", &["info", "find", "openings", "compare"]),
    ("Build a collection", &["convert", "dedupe", "merge", "sample", "new"]),
    ("Study", &["review", "render", "replay"]),
    ("Set up", &["completions"]),
];

pub fn with_jobs(root: Command) -> Command {
    let (heading, literal) = (*root.get_styles().get_header(), *root.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (job, names) in JOBS {
        say!(template, "\n{heading}{job}:{heading:#}");
        for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            say!(template, "  {literal}{:12}{literal:#} {about}", command.get_name());
        }
    }
    say!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    root.help_template(template)
}
