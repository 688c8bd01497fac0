//! The script language: from XML files to a [`Program`] of typed bytecode, or to every error at once.
//!
//! The phases are `xml` (a tree with spans), `declare` (includes, constants and parts, then
//! the agents and their variables), `syntax` (expressions and statements) and `compile` (types, names, bytecode). Each
//! goes on after an error. Elements and calls come from the tables in [`vocabulary`], to which a
//! [`Dialect`] adds its own; nothing here knows any extension.

mod compile;
mod declare;
mod dialect;
pub mod limits;
pub mod names;
mod outline;
pub mod part;
pub mod program;
pub mod syntax;
pub mod value;
pub mod vocabulary;
pub mod xml;

use std::sync::Arc;

use dramaturg_source::{Files, Report};

pub use dialect::{Context, Dialect, Formula, Mention};
pub use outline::Outline;
pub use program::{Client, Program};
pub use value::{Text, Type, Value};

/// Compiles the show that starts at `main`. There is a program unless the report has errors.
pub fn compile(
    files: &dyn Files,
    main: &str,
    dialects: &mut [&mut dyn Dialect],
) -> (Option<Program>, Report) {
    let vocabulary = vocabulary::Vocabulary::new(dialects);
    let mut loader = declare::Loader::new(files, main);
    let mut show = loader.show(&vocabulary);
    let claims = declare::expand(&mut show, &mut loader, &vocabulary);
    let (program, sheets) = declare::show(&show, main, &mut loader.diagnostics);
    let diagnostics = std::mem::take(&mut loader.diagnostics);
    let mut compiler = compile::Compiler::new(program, &show, sheets, &vocabulary, diagnostics);
    compiler.note_claims(claims);
    let mut context = Context { compiler: &mut compiler, loader: &mut loader };
    dialects.iter_mut().for_each(|dialect| dialect.compile(&mut context));
    context.compiler.compile_behaviours();
    dialects.iter_mut().for_each(|dialect| dialect.finish(&mut context));
    compiler.program.sources = Arc::new(loader.sources);
    let (mut program, diagnostics) = compiler.finish();
    program.bundle = loader.bundle;
    let report = Report::new(program.sources.clone(), diagnostics);
    ((!report.has_errors()).then_some(program), report)
}

/// Whether a source's path is that of a shipped part or of the library, and so names no file.
pub fn is_shipped(path: &str) -> bool {
    [declare::LIBRARY, declare::SHIPPED].iter().any(|folder| path.starts_with(folder))
}
