//! From a table's cells to examples. A column's cells say what type it has.

use dramaturg_script::Value;
use dramaturg_script::value::written_decimal;
use dramaturg_source::did_you_mean;

use crate::limits::MAX_PORTS;
use crate::{Kind, Port};

pub struct Table {
    pub(super) header: Vec<String>,
    /// Each with its line in the file.
    pub(super) rows: Vec<(usize, Vec<String>)>,
    /// Commas do not part its cells, so they can stand before a fraction.
    pub(super) has_decimal_commas: bool,
}

/// What the columns are for, by their names.
#[derive(Default)]
pub struct Columns {
    /// With none, all that are for nothing else.
    pub inputs: Vec<String>,
    /// With none, the last.
    pub outputs: Vec<String>,
    /// Those whose numbers are only labels.
    pub texts: Vec<String>,
    /// Rows follow from each other: all of them, or those with the same in this column.
    pub sequence: Option<Option<String>>,
}

/// Inputs, and the outputs that they should give.
pub(super) type Example = (Vec<Value>, Vec<Value>);

pub struct Examples {
    pub(super) inputs: Vec<Port>,
    pub(super) outputs: Vec<Port>,
    /// Sequences, or rows by themselves. There is at least one, and none is empty.
    pub(super) runs: Vec<Vec<Example>>,
}

fn flag(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "1" | "true" | "yes" | "y" => Some(true),
        "0" | "false" | "no" | "n" => Some(false),
        _ => None,
    }
}

impl Table {
    fn find(&self, name: &str) -> Result<usize, String> {
        let is_it =
            |at: &usize| self.header[*at].trim().to_lowercase() == name.trim().to_lowercase();
        match (0..self.header.len()).filter(is_it).collect::<Vec<_>>()[..] {
            [at] => Ok(at),
            [] => {
                let hint = did_you_mean(name, self.header.iter().map(String::as_str));
                let hint = hint.unwrap_or(format!("it has {}", self.header.join(", ")));
                Err(format!("there is no column {name}; {hint}"))
            }
            _ => Err(format!("two columns are named {name}")),
        }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.rows.iter().map(move |(line, row)| (*line, row.get(column).map_or("", |it| it.trim())))
    }

    fn number(&self, cell: &str) -> Option<f64> {
        let pointed = self.has_decimal_commas.then(|| cell.replacen(',', ".", 1));
        written_decimal(pointed.as_deref().unwrap_or(cell))
    }

    fn column(&self, at: usize, is_text: bool) -> Result<(Port, Vec<Value>), String> {
        let (name, cells) = (self.header[at].trim().to_owned(), self.cells(at));
        self.find(&name)?;
        if let Some((line, _)) = cells.clone().find(|(_, cell)| cell.is_empty()) {
            return Err(format!("line {line} has nothing for {name}"));
        }
        let flags: Option<Vec<Value>> =
            cells.clone().map(|it| flag(it.1).map(Value::Bool)).collect();
        if let Some(flags) = flags.filter(|_| !is_text) {
            return Ok((Port { name, kind: Kind::Bool }, flags));
        }
        let looks_numeric = |cell: &str| {
            cell.trim_start_matches(['-', '+', '−', '.']).starts_with(|c: char| c.is_ascii_digit())
        };
        if !is_text && 2 * cells.clone().filter(|it| looks_numeric(it.1)).count() > self.rows.len()
        {
            let numbers = cells.map(|(line, cell)| {
                let hint = format!("if they are labels, give --text {name:?}");
                self.number(cell).ok_or_else(|| {
                    format!(
                        "line {line} has {cell:?} for {name}, which is a column of numbers; {hint}"
                    )
                })
            });
            let numbers = numbers.collect::<Result<Vec<f64>, String>>()?;
            let min = numbers.iter().copied().fold(f64::MAX, f64::min);
            let max = numbers.iter().copied().fold(f64::MIN, f64::max);
            let whole = numbers.iter().all(|n| n.fract() == 0.0);
            let max = if max > min { max } else { min + min.abs().max(1.0) };
            let values = numbers.into_iter().map(Value::Number).collect();
            return Ok((Port { name, kind: Kind::Number { min, max, whole } }, values));
        }
        // Of the ways that a label is capitalised, the first counts.
        let (mut values, mut folded, mut column) = (Vec::new(), Vec::new(), Vec::new());
        for (line, cell) in cells {
            let lower = cell.to_lowercase();
            let at = folded.iter().position(|known| *known == lower).unwrap_or(folded.len());
            if at == MAX_PORTS {
                return Err(format!(
                    "by line {line}, {name} is over the limit of {MAX_PORTS} texts"
                ));
            }
            if at == folded.len() {
                folded.push(lower);
                values.push(cell.to_owned());
            }
            column.push(values[at].as_str().into());
        }
        Ok((Port { name, kind: Kind::Text { values } }, column))
    }

    pub fn examples(&self, columns: &Columns) -> Result<Examples, String> {
        if self.header.iter().all(|name| name.trim().is_empty() || self.number(name).is_some()) {
            return Err("its first row must name the columns".into());
        }
        if self.rows.is_empty() {
            return Err("it has no rows of examples".into());
        }
        let named: Vec<usize> =
            (0..self.header.len()).filter(|&at| !self.header[at].trim().is_empty()).collect();
        let is_long =
            |row: &Vec<String>| row.iter().skip(self.header.len()).any(|it| !it.trim().is_empty());
        if let Some((line, _)) = self.rows.iter().find(|(_, row)| is_long(row)) {
            return Err(format!("line {line} has more cells than there are columns"));
        }
        let all =
            |names: &[String]| names.iter().map(|it| self.find(it)).collect::<Result<Vec<_>, _>>();
        let (mut inputs, mut outputs) = (all(&columns.inputs)?, all(&columns.outputs)?);
        let sequence =
            columns.sequence.iter().flatten().next().map(|it| self.find(it)).transpose()?;
        let free = named.into_iter().filter(|at| Some(*at) != sequence);
        if outputs.is_empty() {
            outputs.extend(free.clone().rfind(|at| !inputs.contains(at)));
        }
        if inputs.is_empty() {
            inputs.extend(free.filter(|at| !outputs.contains(at)));
        }
        let chosen = [&inputs[..], &outputs].concat();
        if inputs.len().max(outputs.len()) > MAX_PORTS {
            return Err(format!("it is over the limit of {MAX_PORTS} inputs, or outputs"));
        }
        if let Some(nth) = (0..chosen.len()).find(|&nth| chosen[..nth].contains(&chosen[nth])) {
            return Err(format!("the column {} is given twice", self.header[chosen[nth]]));
        }

        let texts = all(&columns.texts)?;
        let read = |these: &[usize]| -> Result<(Vec<Port>, Vec<Vec<Value>>), String> {
            these.iter().map(|at| self.column(*at, texts.contains(at))).collect()
        };
        let ((inputs, given), (outputs, wanted)) = (read(&inputs)?, read(&outputs)?);
        let labels: Vec<&str> =
            sequence.iter().flat_map(|&at| self.cells(at)).map(|it| it.1).collect();
        let mut runs: Vec<Vec<Example>> = Vec::new();
        for row in 0..self.rows.len() {
            let of = |columns: &[Vec<Value>]| columns.iter().map(|it| it[row].clone()).collect();
            let example = (of(&given), of(&wanted));
            match runs.last_mut().filter(|_| columns.sequence.is_some()) {
                Some(run) if labels.get(row) == labels.get(row - 1) => run.push(example),
                _ => runs.push(vec![example]),
            }
        }
        Ok(Examples { inputs, outputs, runs })
    }
}
