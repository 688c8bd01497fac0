//! A table of examples, as a spreadsheet saves it.

use dramaturg_source::{Diagnostics, MAX_FILE_BYTES, Sources};

use super::Table;

/// The rows that tell what parts the cells. A title and some notes may be among them.
const SAMPLE: usize = 50;

/// Those that are not blank, each with its line.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let (mut line, mut counted) = (1, 0);
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        // A record's position is before the blank lines that lead up to it.
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches('\n').len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        (line, record.iter().map(String::from).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| filled(cells) > 0)
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

impl Table {
    pub fn read(bytes: &[u8]) -> Result<Table, String> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let mut sources = Sources::default();
        let file = sources.add_saved("", bytes, &mut Diagnostics::default());
        let text = sources.text(file.ok_or("it is not UTF-8; save it as CSV UTF-8")?);
        // A comma can stand before a fraction too, so it is tried last.
        let found = [b'\t', b';', b'|', b','].into_iter().find_map(|separator| {
            let mut widths: Vec<usize> =
                rows(text, separator).take(SAMPLE).map(|(_, cells)| filled(&cells)).collect();
            widths.sort_unstable();
            Some((separator, *widths.get(widths.len() / 2).filter(|&&usual| usual > 1)?))
        });
        let (separator, width) =
            found.ok_or("it needs two columns at least, and a row of names")?;
        // A column of row numbers may have no name.
        let is_title = |(_, cells): &(usize, Vec<String>)| {
            filled(cells) < (width - 1).max(2) || cells.len() < width
        };
        let mut rows = rows(text, separator).skip_while(is_title);
        let header = rows.next().map(|(_, names)| names).unwrap_or_default();
        let rows: Vec<_> = rows.collect();
        if let Some((line, _)) = rows.iter().find(|(_, row)| row.iter().any(|it| it.contains('\n')))
        {
            return Err(format!(
                "a cell on line {line} runs over several lines; is a quote left open?"
            ));
        }
        Ok(Table { header, rows, has_decimal_commas: separator != b',' })
    }
}
