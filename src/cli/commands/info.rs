use anyhow::{Result, ensure};
use sgfkit::report::{Rows, fact_card, field_list, grouped, printable, table};
use sgfkit::{Fields, Format, Grouping, Summary};

use crate::cli::inputs::Inputs;
use crate::cli::options::{Form, Global, ReportOrPage, RuleChoice};
use crate::cli::output;
use crate::cli::page::{Page, Status};
use crate::cli::session::{Session, Setup};

#[derive(clap::Args)]
#[command(after_long_help = "\
Examples:
  sgfkit info game.sgf
  sgfkit info games/ --fields black,white,date,result,EV --format csv > games.csv
  sgfkit info games/ --where 'handicap = 0' --by komi
  sgfkit info games/ --player 'Go Seigen' --by opponent
  sgfkit info games/ --by player --format html > players.html")]
pub struct Args {
    /// The columns: fields, or properties in capitals
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,
    /// Summarise by these fields: games, wins, mean length and median margin
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with = "fields")]
    by: Vec<String>,
    /// Name and explain the fields
    #[arg(long)]
    list_fields: bool,
    #[command(flatten)]
    report: ReportOrPage,
    #[command(flatten)]
    rules: RuleChoice,
    #[command(flatten)]
    inputs: Inputs,
}

/// In a list that was not chosen, the path says which game of its file is meant.
#[derive(Default, serde::Serialize)]
struct Listed {
    path: String,
}

impl Args {
    fn rows(&self) -> Result<Rows> {
        let (format, preferences) = (self.report.form.format(), self.rules.preferences());
        Ok(match format {
            _ if !self.by.is_empty() => Rows::default(),
            _ if !self.fields.is_empty() => {
                Rows::new(format, &()).choose(&self.fields, preferences)?
            }
            Format::Text => {
                let names = ["black", "white", "date", "result", "moves", "path"].map(String::from);
                Rows::new(format, &Listed::default()).choose(&names, preferences)?
            }
            _ => {
                let names = Vec::from_iter(Fields::all().names().map(String::from));
                Rows::new(format, &()).choose(&names, preferences)?.with_errors()
            }
        })
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if args.list_fields {
        return output::print(table(&field_list(), "").replace('`', ""));
    }
    let (form, player) = (args.report.form, args.inputs.player.as_deref());
    ensure!(
        form != Form::Html || !args.by.is_empty(),
        "a page shows totals; add --by, as in --by decade"
    );
    let by = Grouping::new(&args.by, args.rules.preferences())?;
    args.inputs.check_fields(args.by.iter().any(|name| name.trim() == "opponent"))?;
    let setup =
        Setup { rows: args.rows()?, preferences: args.rules.preferences(), ..Setup::default() };
    let (is_plain, is_one_file) =
        (form.format() == Format::Text && args.fields.is_empty(), args.inputs.is_one_file());
    let mut session = Session::open(&setup, &args.inputs, global)?;
    let summary = session.read(
        || (),
        |game, (), page: &mut Page<Summary>| {
            if !by.is_empty() || player.is_some() {
                page.totals.add(game, &by)?;
            }
            match is_plain {
                _ if !by.is_empty() => Ok(()),
                true if is_one_file && game.place().is_only_game => {
                    fact_card(game, &setup.preferences).map(|card| page.out += &card)
                }
                true => setup.rows.write(
                    game,
                    &Listed { path: game.place().to_string() },
                    &mut page.out,
                ),
                false => setup.rows.write(game, &(), &mut page.out),
            }
        },
    )?;
    let [wins, losses] = summary.record().map(grouped);
    session
        .remarks
        .extend(player.map(|name| format!("{} won {wins} and lost {losses}", printable(name))));
    match form {
        _ if by.is_empty() => {}
        Form::Html => session.print(&summary.into_html(
            &by,
            player.is_some(),
            &session.origin("--format csv"),
        )),
        _ => session.print(&summary.write(&by, player.is_some(), form.format())),
    }
    session.close()
}
