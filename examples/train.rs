//! Remakes the weights that counting uses. `docs/scoring.md` has the command and the data.

fn main() -> std::io::Result<()> {
    sgfkit::train(&std::env::args_os().skip(1).map(Into::into).collect::<Vec<_>>())
}
