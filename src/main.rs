//! The command line: a file for each subcommand, some for what they share, and no logic.

// Only this crate prints.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod ape;
mod backlot;
mod bus;
mod check;
mod console;
mod devices;
mod envision;
mod failure;
mod lab;
mod load;
mod lsp;
mod manual;
mod new;
mod plan;
mod printer;
mod progress;
mod rehearsal;
mod remote;
mod replay;
mod run;
mod runtime;
mod scene;
mod schema;
mod send;
mod serve;
mod services;
mod shutdown;
mod signals;
mod sim;
mod sound;
mod stubs;
mod systemd;
mod test;
mod tls;
mod train;
mod values;
mod verify;
mod why;
mod worker;

use std::process::ExitCode;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::failure::Failure;

const CONVENTIONS: &str = "\
A TIME is seconds, or has units: 90s, 10m, 7d. A command's --help names each flag's variable.

Exit status:
  0  Success
  1  A true \"no\": a failed test, an exception, no plan, a stranded story
  2  Input that did not load, or a mistake in the command line
  3  No answer within a limit";

/// A story engine for interactive spaces.
#[derive(Parser)]
#[command(version, after_help = CONVENTIONS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a small working show to start from
    New(new::Args),
    /// List and describe the parts that a show can use, or add one
    Backlot(backlot::Args),
    /// Show every error and warning in a show
    Check(check::Args),
    /// Serve an editor with errors, completion, hover and definitions, over stdin and stdout
    Lsp(lsp::Args),
    /// Print the XML schema of shows, parts, tests and venues
    Schema,
    /// Run a show's own tests, in virtual time
    Test(test::Args),
    /// Run a show in virtual time, and print what it does as JSON lines
    Sim(sim::Args),
    /// Search for any behaviour of visitors that strands a show's story
    Verify(verify::Args),
    /// Write a show to fill in, for an HDDL domain and its problem
    Stubs(stubs::Args),
    /// Run a show live, for clients to connect to
    Run(Box<run::Args>),
    /// Send a signal into a running show
    Send(send::Args),
    /// List a show's devices and which are online; watch them, or fire an output
    Devices(devices::Args),
    /// Play a recorded run again, and print what `sim` would
    Replay(replay::Args),
    /// Say which law, process or signal caused an event, in a journal or a show
    Why(why::Args),
    /// Ask a scene's file about rays, lines of sight and paths
    Ape(ape::Args),
    /// Find a plot for an HDDL or PDDL problem
    Plan(plan::Args),
    /// List the qualitative states that a show's scene can reach
    Envision(envision::Args),
    /// Train a neural net on a table, for a mind to use
    Train(train::Args),
    /// Run one service of a lab
    Serve(serve::Args),
    /// List who is on the bus, what each can do, and its load
    Services(services::Args),
    /// End the shows and services on a bus, in order
    Shutdown(shutdown::Args),
    /// Print a script with which a shell completes these commands
    Completions(manual::Completions),
    /// Write the man pages
    Man(manual::Man),
}

/// Lets a switch's variable be `1` or `yes`, and not only `true`.
fn lenient(command: clap::Command) -> clap::Command {
    command.mut_subcommands(lenient).mut_args(|arg| match arg.get_action() {
        ArgAction::SetTrue if arg.get_env().is_some() => {
            arg.value_parser(BoolishValueParser::new())
        }
        _ => arg,
    })
}

fn main() -> ExitCode {
    let words = send::shield_negatives(std::env::args_os().collect());
    let cli = Cli::from_arg_matches(&lenient(Cli::command()).get_matches_from(words))
        .unwrap_or_else(|error| error.exit());
    let done = match cli.command {
        Command::New(args) => new::run(&args),
        Command::Backlot(args) => backlot::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Lsp(_) => lsp::run(),
        Command::Schema => schema::run(),
        Command::Test(args) => test::run(&args),
        Command::Sim(args) => sim::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Stubs(args) => stubs::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Send(args) => send::run(args),
        Command::Devices(args) => devices::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Why(args) => why::run(&args),
        Command::Ape(args) => ape::run(&args),
        Command::Plan(args) => plan::run(&args),
        Command::Envision(args) => envision::run(args),
        Command::Train(args) => train::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Services(args) => services::run(&args),
        Command::Shutdown(args) => shutdown::run(&args),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
