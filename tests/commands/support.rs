use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const EAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/ear-reddening.sgf");

pub fn testdata(name: &str) -> String {
    format!("{}/testdata/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sgfkit"));
    command.args(args).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(mut command: Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that refuses its arguments never reads its input.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        status: output.status.code().unwrap(),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

pub fn run(args: &[&str]) -> Run {
    pipe("", args)
}

pub fn run_in(folder: &Path, args: &[&str]) -> Run {
    let mut command = command(args);
    command.current_dir(folder);
    finish(command, b"")
}

pub fn pipe(input: impl AsRef<[u8]>, args: &[&str]) -> Run {
    finish(command(args), input.as_ref())
}

/// The first row of a command's JSON Lines.
pub fn row(input: impl AsRef<[u8]>, args: &[&str]) -> Value {
    let run = pipe(input, &[args, &["--format", "jsonl"]].concat());
    assert!(!run.out.is_empty(), "{args:?}: {}", run.err);
    run.rows().remove(0)
}

/// The values of some keys, which are parted by spaces.
pub fn pick(row: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| row.get(key).unwrap_or_else(|| panic!("no {key}")).clone()).collect()
}

pub fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

pub fn codes(row: &Value) -> Vec<&str> {
    row["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].as_str().unwrap())
        .collect()
}

/// A scratch directory to run commands in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Scratch {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run_in(self.0.path(), args)
    }

    /// Runs a command whose words are parted by spaces.
    pub fn words(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// The values of some fields, for each game of the input.
    pub fn facts(&self, input: &str, fields: &str) -> Value {
        self.run(&["info", input, "--format", "jsonl"])
            .rows()
            .iter()
            .map(|row| pick(row, fields))
            .collect()
    }

    /// Runs a line of `sh`, in which `sgfkit` is the binary under test.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_sgfkit")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("PATH", path).current_dir(self.0.path());
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        finish(shell, b"")
    }
}

/// So many legal moves on 19x19, which capture nothing. Each seed gives another game.
pub fn moves(count: usize, seed: u64) -> String {
    let mut state = seed;
    let mut points: Vec<_> =
        (0..100_u8).map(|index| [b'a' + index % 10 * 2, b'a' + index / 10 * 2]).collect();
    let node = |index: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let point = points.remove((state >> 33) as usize % points.len());
        format!(";{}[{}]", ["B", "W"][index % 2], point.escape_ascii())
    };
    (0..count).map(node).collect()
}
