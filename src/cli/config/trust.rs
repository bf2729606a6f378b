//! What a `sgfkit.toml` may set when the user has not named it, as it may be somebody else's.
//!
//! The lists say what is safe, so an option that is added later reaches no record by oversight.

/// These shape a report, and leave its answers and the exit status alone.
const OF_FORM: [&str; 20] = [
    "jobs",
    "quiet",
    "color",
    "format",
    "bom",
    "fields",
    "summary",
    "by",
    "all",
    "per-finding",
    "style",
    "board",
    "boards",
    "breakdown",
    "theme",
    "scale",
    "delay",
    "comments",
    "no-header",
    "no-coordinates",
];

/// Whether an option can change an answer, so that a run must say where it came from.
pub fn changes_answers(option: &str) -> bool {
    !OF_FORM.contains(&option)
}

/// Whether an option could change the records that this run writes, or which of them it keeps.
/// `is_given` tells the flags of the command line.
pub fn reaches_records(command: &str, option: &str, is_given: impl Fn(&str) -> bool) -> bool {
    let names_files = is_given("output") || is_given("out_dir");
    let safe = match command {
        "validate" | "diff" | "info" | "render" | "replay" | "compare" | "rules" => return false,
        "score" | "inspect" if !is_given("to") => return option == "to" || option == "update",
        "review" if !names_files && !is_given("in_place") => {
            return false;
        }
        "find" | "dedupe" | "openings" if !names_files => return false,
        // These only hold changes back, so to ignore them would change more.
        "edit" | "fix" => "check diff where player game left-out",
        "merge" => "check diff where player game left-out fill",
        "dedupe" => "check",
        "convert" => "arrays pad per-file all-turns",
        "sample" => "games parts seed",
        "openings" => "depth min-games region",
        "find" => {
            "move variation region size swap-colors no-symmetry variations to-play moves local"
        }
        _ => "",
    };
    changes_answers(option) && !safe.split(' ').any(|name| name == option)
}
