//! `dramaturg train`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dramaturg_minds::Kind;
use dramaturg_minds::network::{
    Columns, DEFAULT_DEPTH, DEFAULT_HIDDEN, DEFAULT_RATE, Model, Regimen, Table, Trained, train,
};
use quick_xml::escape::escape;
use serde_json::json;

use crate::failure::Failure;
use crate::load;
use crate::progress::Progress;
use crate::values::up_to;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file, whose first row names its columns
    table: PathBuf,
    /// The model to write [default: the table's name, with .model.json]
    #[arg(long, value_name = "FILE", env = "DRAMATURG_OUT")]
    out: Option<PathBuf>,
    /// The columns that the net is given [default: all the others]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', env = "DRAMATURG_INPUTS")]
    inputs: Vec<String>,
    /// The columns that it learns to give [default: the last]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', env = "DRAMATURG_OUTPUTS")]
    outputs: Vec<String>,
    /// Columns whose numbers are only labels
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', env = "DRAMATURG_TEXT")]
    text: Vec<String>,
    /// Hidden units
    #[arg(long, value_name = "N", default_value_t = DEFAULT_HIDDEN, env = "DRAMATURG_HIDDEN")]
    hidden: usize,
    /// Feed the hidden units back, and take the rows as steps in time
    #[arg(long, env = "DRAMATURG_FEEDBACK")]
    feedback: bool,
    /// The column that changes where one sequence ends and the next begins
    #[arg(long, value_name = "COLUMN", env = "DRAMATURG_SEQUENCE")]
    sequence: Option<String>,
    /// How many steps an error reaches back through [default: 8]
    #[arg(long, value_name = "N", requires = "feedback", value_parser = clap::value_parser!(u16).range(1..), env = "DRAMATURG_DEPTH")]
    depth: Option<u16>,
    /// The share of the rows, or sequences, to leave out of training and to test on
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = up_to::<1>, env = "DRAMATURG_HOLD_OUT")]
    hold_out: f64,
    /// Passes through the table [default: enough for 50,000 rows, and at least 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), env = "DRAMATURG_EPOCHS")]
    epochs: Option<u32>,
    /// The learning rate at the start
    #[arg(long, default_value_t = DEFAULT_RATE, value_parser = up_to::<1>, env = "DRAMATURG_RATE")]
    rate: f64,
    /// The seed of the first weights, the order of rows, and what is held out
    #[arg(long, default_value_t = 0, env = "DRAMATURG_SEED")]
    seed: u64,
    /// Print a JSON line for each output's scores
    #[arg(long, env = "DRAMATURG_JSON")]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let path = &args.table;
    let refused = |why: String| Failure::bad_input(format!("{}: {why}", path.display()));
    let bytes = File::open(path).and_then(load::bytes);
    let bytes = bytes.map_err(|error| load::cannot_read(path, &error))?;
    let columns = Columns {
        inputs: args.inputs.clone(),
        outputs: args.outputs.clone(),
        texts: args.text.clone(),
        sequence: (args.feedback || args.sequence.is_some()).then(|| args.sequence.clone()),
    };
    let examples =
        Table::read(&bytes).and_then(|table| table.examples(&columns)).map_err(refused)?;
    let out = args.out.clone().unwrap_or(path.with_extension("model.json"));
    if fs::read_to_string(&out).map_or(out.is_file(), |old| !old.is_empty() && !Model::is_one(&old))
    {
        return Err(Failure::bad_input(format!(
            "{} is not a model, so it was left alone",
            out.display()
        )));
    }
    let regimen = Regimen {
        hidden: args.hidden,
        depth: if args.feedback { args.depth.map_or(DEFAULT_DEPTH, usize::from) } else { 0 },
        epochs: args.epochs.map(|epochs| epochs as usize),
        rate: args.rate,
        held_out: args.hold_out,
        seed: args.seed,
    };
    let mut progress = Progress::of_training();
    let trained = train(examples, &regimen, |done, of| progress.at((100 * done / of) as u64));
    drop(progress);
    let trained = trained.map_err(refused)?;
    let written = fs::write(&out, trained.model.to_json());
    written
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", out.display())))?;
    print(&trained, args.json).map_err(Failure::writing)?;
    eprintln!("Wrote {}. To use it:\n\n{}", out.display(), usage(&trained.model, &out));
    Ok(())
}

fn print(Trained { model, on_training, on_held_out }: &Trained, as_json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for (at, port) in model.shape().outputs.iter().enumerate() {
        let is_number = matches!(port.kind, Kind::Number { .. });
        let scores = [("training", Some(on_training)), ("held-out", on_held_out.as_ref())];
        for (rows, score) in scores.into_iter().filter_map(|(rows, score)| Some((rows, score?))) {
            let (name, count, n) = (&port.name, score.rows, score.outputs[at]);
            let measure = if is_number { "rms_error" } else { "accuracy" };
            match is_number {
                _ if as_json => writeln!(
                    out,
                    "{}",
                    json!({"output": name, "on": rows, "rows": count, measure: n})
                ),
                true => writeln!(out, "{name}: off by {n:.4} (RMS) on {count} {rows} rows"),
                false => writeln!(out, "{name}: {:.1}% right on {count} {rows} rows", 100.0 * n),
            }?;
        }
    }
    Ok(())
}

fn usage(model: &Model, path: &Path) -> String {
    let (shape, file) =
        (model.shape(), escape(path.file_name().unwrap_or_default().to_string_lossy()));
    let sides = [("input", "value", &shape.inputs), ("output", "variable", &shape.outputs)];
    let ports = sides.into_iter().flat_map(|(side, wire, ports)| {
        ports.iter().map(move |port| {
            let is_word = port.name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let wire = if is_word { String::new() } else { format!(" {wire}=\"…\"") };
            format!("  <{side} name=\"{}\"{wire}/>\n", escape(&port.name))
        })
    });
    format!(
        "<mind name=\"net\">\n{}  <network model=\"{file}\"/>\n</mind>",
        ports.collect::<String>()
    )
}
