//! `record` tables as CSV: the date, the tick, and then the row's values.

use dramaturg_engine::Tick;
use percent_encoding::percent_encode_byte;

use crate::{Checksum, Row};

/// Tells a spreadsheet that the file is UTF-8.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The name of a table's file, which cannot lead out of its folder.
pub fn file_name(table: &str) -> String {
    let mut stem = file_stem(table);
    // On Windows these are devices, whatever follows their dot.
    if let b"aux"
    | b"con"
    | b"nul"
    | b"prn"
    | [b'c', b'o', b'm', b'0'..=b'9']
    | [b'l', b'p', b't', b'0'..=b'9'] = stem.to_ascii_lowercase().as_bytes()
    {
        stem.push('~');
    }
    stem + ".csv"
}

/// A name that an author chose, as part of a path: letters, digits, `-` and `_` stay as they are.
pub fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for letter in name.chars() {
        if stem.len() > 120 {
            return format!("{stem}~{}", Checksum::of(name.as_bytes()));
        } else if letter.is_alphanumeric() || "-_".contains(letter) {
            stem.push(letter);
        } else {
            stem.extend(letter.to_string().bytes().map(percent_encode_byte));
        }
    }
    if stem.is_empty() { "%".into() } else { stem }
}

/// Adds a row's line to `out`.
pub fn write_row(out: &mut Vec<u8>, tick: Tick, row: &Row) {
    let values = row.values.iter().map(|value| as_text(value));
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    writer
        .write_record([row.date.clone(), tick.to_string()].into_iter().chain(values))
        .and_then(|()| Ok(writer.flush()?))
        .expect("memory takes any write");
}

/// A spreadsheet would run a visitor's name that looks like a formula; an apostrophe stops it.
fn as_text(value: &str) -> String {
    let is_formula = value.starts_with(['\t', '\r'])
        || value.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = value.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{value}") } else { value.into() }
}

/// How much of the end of a table [`unwritten`] needs. Rows that the journal never got may follow
/// those that it has, and this allows for several thousand.
pub fn tail_length(rows: &[u8]) -> usize {
    rows.len() + (256 << 10)
}

/// What to add to a table so that it has `rows`, of which an earlier attempt may have written any
/// part. Each row starts with its date and tick, so a match is no accident.
pub fn unwritten(tail: &[u8], rows: &[u8]) -> Vec<u8> {
    if let Some(rest) = BYTE_ORDER_MARK.strip_prefix(tail) {
        return [rest, rows].concat();
    }
    let mut lines = tail.strip_prefix(BYTE_ORDER_MARK).unwrap_or(tail).split_inclusive(is_newline);
    let mut rest = rows;
    while let Some(row) = rest.split_inclusive(is_newline).next() {
        match lines.find(|line| row.starts_with(line)) {
            Some(line) if line == row => rest = &rest[row.len()..],
            Some(torn) => return rest[torn.len()..].to_vec(),
            None if tail.ends_with(b"\n") => break,
            None => return [b"\r\n", rest].concat(),
        }
    }
    rest.to_vec()
}

fn is_newline(byte: &u8) -> bool {
    *byte == b'\n'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(tick: u64, values: &[&str]) -> Vec<u8> {
        let values = values.iter().map(|&value| value.into()).collect();
        let row = Row { table: "t".into(), date: "2027-03-28 14:03:07".into(), values };
        let mut out = Vec::new();
        write_row(&mut out, Tick(tick), &row);
        out
    }

    #[test]
    fn a_formula_stays_text_and_a_negative_number_stays_a_number() {
        let line = line(5, &["=1+1", " @x", "-3.5", "-inf", "a,\"b\"\nc"]);
        let expected = "2027-03-28 14:03:07,5,'=1+1,' @x,-3.5,'-inf,\"a,\"\"b\"\"\nc\"\r\n";
        assert_eq!(String::from_utf8(line).unwrap(), expected);
    }

    #[test]
    fn a_write_cut_at_any_byte_is_finished_without_a_row_twice() {
        let rows = [line(7, &["same"]), line(7, &["same"]), line(8, &["two\nlines"])].concat();
        for before in [BYTE_ORDER_MARK.to_vec(), [BYTE_ORDER_MARK, &line(6, &["same"])].concat()] {
            let whole = [&before[..], &rows].concat();
            let first_cut = if before == BYTE_ORDER_MARK { 0 } else { before.len() };
            for file in (first_cut..=whole.len()).map(|cut| &whole[..cut]) {
                assert_eq!([file, &unwritten(file, &rows)].concat(), whole, "{}", file.len());
            }
        }
    }

    #[test]
    fn rows_that_the_journal_never_got_do_not_hide_those_before_them() {
        let [journaled, unjournaled, new] = [1, 2, 3].map(|tick| line(tick, &["x"]));
        let file = [&journaled[..], &unjournaled, b"2027-03-28 14:03:07,2,torn"].concat();
        let rows = [&journaled[..], &new].concat();
        assert_eq!(unwritten(&file, &rows), [b"\r\n", &new[..]].concat());
    }

    #[test]
    fn a_table_stays_in_its_folder() {
        assert_eq!(file_name("../größe 1"), "%2E%2E%2Fgröße%201.csv");
        assert!(file_name(&"/".repeat(999)).len() < 255);
        assert_eq!(["AUX", "com1", "comb"].map(file_name), ["AUX~.csv", "com1~.csv", "comb.csv"]);
    }
}
