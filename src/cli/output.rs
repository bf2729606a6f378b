//! Where records, pictures and reports go.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Result, bail};
use sgfkit::report::{Paint, describe_io, path_name};
use sgfkit::{Collection, Coverage, Format, Output, Piece, Target, Writer};

use super::options::{Global, Report};
use super::page::{Page, Status};
use super::{advice, signals};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OneFile {
    /// Write to this file; a .zip, .tar or .gz is packed
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long, hide_short_help = true)]
    pub force: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Files {
    #[command(flatten)]
    pub one: OneFile,
    /// Write a file for each input, mirroring the input tree
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
}

/// The options of the commands that change records where they lie.
#[derive(clap::Args)]
pub struct Rewriting {
    /// Write nothing; the status is 1 if anything would change
    #[arg(long, conflicts_with_all = ["output", "out_dir", "diff"])]
    pub check: bool,
    /// Show the changed lines instead of writing
    #[arg(long, conflicts_with_all = ["output", "out_dir", "format"])]
    pub diff: bool,
    /// Replace each file that changes
    #[arg(long, conflicts_with_all = ["output", "out_dir", "check", "diff"])]
    pub in_place: bool,
    #[command(flatten)]
    pub report: Report,
    #[command(flatten)]
    pub files: Files,
}

impl OneFile {
    /// In small letters, and without that of any compression; empty if there is none.
    pub fn extension(&self) -> String {
        self.output.as_deref().map(Target::extension_of).unwrap_or_default()
    }

    pub fn output(&self, extension: &'static str) -> Output {
        Output {
            target: self.output.clone().map(Target::File),
            extension,
            force: self.force,
            ..Output::default()
        }
    }
}

impl Files {
    fn target(&self) -> Option<Target> {
        self.out_dir.clone().map(Target::Directory).or(self.one.output.clone().map(Target::named))
    }

    pub fn are_named(&self) -> bool {
        self.target().is_some()
    }

    /// Whether the output is a directory or an archive.
    pub fn are_many(&self) -> bool {
        matches!(self.target(), Some(Target::Directory(_) | Target::Archive(_)))
    }

    pub fn output(&self, extension: &'static str) -> Output {
        Output { target: self.target(), ..self.one.output(extension) }
    }
}

impl Rewriting {
    pub fn has_target(&self) -> bool {
        self.in_place || self.files.are_named()
    }

    fn records_take_stdout(&self) -> bool {
        !(self.has_target() || self.check || self.diff) && self.report.format == Format::Text
    }

    pub fn writes_records(&self) -> bool {
        self.has_target() || self.records_take_stdout()
    }

    pub fn output(&self) -> Output {
        Output {
            target: self.files.target().or(self.in_place.then_some(Target::InPlace)),
            ..self.files.output("sgf")
        }
    }

    /// Where the changes are listed: beside the records, never among them.
    pub fn log<'p, T>(&self, page: &'p mut Page<T>, paint: Paint) -> (&'p mut String, Paint) {
        match self.records_take_stdout() {
            true => (&mut page.err, Paint::new(false)),
            false => (&mut page.out, paint),
        }
    }
}

/// Writes a line to standard error. One that cannot be written is no reason to stop.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Standard output, and why it takes no more.
struct Stdout {
    buffer: io::BufWriter<io::Stdout>,
    state: io::Result<()>,
    /// That of Windows takes only Unicode, whatever its code page.
    is_console: bool,
}

impl Stdout {
    fn new() -> Stdout {
        let is_console = cfg!(windows) && io::IsTerminal::is_terminal(&io::stdout());
        Stdout {
            buffer: io::BufWriter::with_capacity(1 << 16, io::stdout()),
            state: Ok(()),
            is_console,
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.state.is_ok() {
            self.state = match self.is_console {
                true => self.buffer.write_all(String::from_utf8_lossy(bytes).as_bytes()),
                false => self.buffer.write_all(bytes),
            };
        }
    }

    fn flush(&mut self) {
        if self.state.is_ok() {
            self.state = self.buffer.flush();
        }
    }

    /// A reader that has gone away is no failure.
    fn finish(mut self) -> Result<Status> {
        self.flush();
        match self.state {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                bail!("cannot write the output: {}", describe_io(&error))
            }
            _ => Ok(Status::Fine),
        }
    }
}

/// The whole output of a command that reads no games.
pub fn print(text: impl AsRef<[u8]>) -> Result<Status> {
    let mut stdout = Stdout::new();
    stdout.write(text.as_ref());
    stdout.finish()
}

/// For an output that is made in one piece.
pub fn write_whole(output: Output, bytes: Vec<u8>, global: &Global) -> Result<Status> {
    let mut delivery = Delivery::open(
        output,
        &mut Collection::default(),
        &Collection::default().and_files(&global.also_read),
    )?;
    delivery.add(Piece::named("", bytes))?;
    Ok(delivery.commit(Coverage::Whole)?.status)
}

/// Shares standard output between the report and the records that have no file.
pub struct Delivery {
    pub writer: Writer,
    writes_files: bool,
    /// Whether records were sent to standard output by name, so that the report must make way.
    is_report_displaced: bool,
    stdout: Stdout,
}

pub struct Delivered {
    pub files: u64,
    pub status: Status,
    /// Whether nobody was left to read the output.
    pub is_cut_short: bool,
}

impl Delivery {
    pub fn open(
        mut output: Output,
        games: &mut Collection,
        also_read: &Collection,
    ) -> Result<Delivery> {
        let is_report_displaced =
            output.target.take_if(|target| target.is_standard_output()).is_some();
        let (writes_files, mut stdout) =
            (output.target.is_some() || output.list.is_some(), Stdout::new());
        if writes_files {
            static TIDIES_UP: Once = Once::new();
            TIDIES_UP.call_once(|| signals::on_termination(sgfkit::discard_unfinished_files));
        }
        match &output.target {
            None => stdout.write(&output.header),
            Some(Target::Directory(folder)) if games.surrounds(folder) => {
                tell(&format!(
                    "sgfkit: note: {} takes the output, so it is not read",
                    path_name(folder)
                ));
            }
            _ => {}
        }
        let waits = |path: &_| {
            tell(&format!("sgfkit: waiting for another run that has locked {}", path_name(path)))
        };
        Ok(Delivery {
            writer: Writer::open(output, games, also_read, waits)?,
            writes_files,
            is_report_displaced,
            stdout,
        })
    }

    pub fn add(&mut self, piece: Piece) -> Result<()> {
        Ok(self.writer.add(piece, &mut |bytes| self.stdout.write(bytes))?)
    }

    pub fn report(&mut self, bytes: &[u8]) {
        match self.is_report_displaced {
            true => self.warn(bytes),
            false => self.stdout.write(bytes),
        }
        self.stdout.flush();
    }

    /// Writes to standard error, after all that came before.
    pub fn warn(&mut self, text: impl AsRef<[u8]>) {
        self.stdout.flush();
        let _ = io::stderr().write_all(text.as_ref());
    }

    /// Whether nothing more can be delivered. The loss of the report never stops the files.
    pub fn is_closed(&self) -> bool {
        self.stdout.state.is_err() && !self.writes_files
    }

    /// Puts the files in their places, as far as the coverage allows.
    pub fn commit(self, coverage: Coverage) -> Result<Delivered> {
        let Delivery { writer, writes_files, mut stdout, .. } = self;
        let is_gradual = writer.is_gradual();
        let (files, refusals) = writer.commit(coverage, &mut |bytes| stdout.write(bytes))?;
        stdout.flush();
        if writes_files && coverage == Coverage::Failed && !is_gradual {
            tell("sgfkit: an input could not be read, so no file was written");
        }
        refusals
            .iter()
            .for_each(|refusal| tell(&format!("sgfkit: {}", advice::on_writing(refusal))));
        let is_cut_short = stdout.state.is_err() && !writes_files;
        let status =
            stdout.finish()?.max(if refusals.is_empty() { Status::Fine } else { Status::Trouble });
        Ok(Delivered { files, status, is_cut_short })
    }
}
