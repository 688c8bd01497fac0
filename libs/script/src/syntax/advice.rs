//! What to write instead, for the slips that come from other languages and from word processors.

/// Advice for when `wanted` should have come between `before` and `rest`. `found` starts `rest`.
pub(super) fn advice(wanted: &str, before: &str, found: &str, rest: &str) -> Option<&'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_number = before.trim_end().ends_with(is_digit);
    let splits_number = before.ends_with(is_digit) && rest[found.len()..].starts_with(is_digit);
    Some(match found {
        "=" if wanted == "=" => "to assign, write a single =",
        "=" => "to compare, write eq",
        "," if splits_number => "a number has a point before its fraction, as in 0.5",
        ":" if splits_number => "a time is in seconds, as in 90 or 1.5 * 60",
        "," if wanted == ")" && follows_number => "a vector is written %vec(x, y, z)",
        _ if follows_number && rest.starts_with(is_digit) && wanted == ";" => {
            "a vector is written %vec(x, y, z)"
        }
        "s" | "ms" | "sec" | "secs" | "second" | "seconds" | "min" | "minutes" | "mm" | "cm"
        | "m"
            if follows_number =>
        {
            NO_UNITS
        }
        ";" if wanted == "an operator" => "this is one expression, so it takes no semicolon",
        "@" | "{" if wanted == "a value" => "a variable is written by its name, or as {@name}",
        "*" if before.ends_with('*') => "for a power, write %pow(x, power)",
        ">" if before.ends_with('<') => "for unequal, write ne",
        "+" | "-" if rest.starts_with("++") || rest.starts_with("--") => {
            "++ and -- are statements, and give no value"
        }
        "(" if before.rsplit(char::is_whitespace).next().is_some_and(|name| name.contains('.')) => {
            "values have no methods; system calls start with %, as in %abs(x)"
        }
        "#" => "a comment starts with //",
        "else" => "this else follows no if",
        "‘" | "’" | "“" | "”" | "„" => "put text in straight quotes, ' or \"",
        "gte" | "lte" | "neq" => "the comparisons are lt, le, gt, ge, eq and ne",
        "AND" | "OR" | "NOT" | "LT" | "LE" | "GT" | "GE" | "EQ" | "NE" | "MOD" => {
            "operators are written in lower case"
        }
        _ if wanted == COMMA && follows_number && rest.starts_with(is_digit) => {
            "put commas between values, as in 1, 2; a vector is written %vec(x, y, z)"
        }
        _ if wanted == COMMA => {
            "put commas between values, and text in quotes, as in 1, 'two words'"
        }
        _ => return None,
    })
}

/// What is wanted after a value in `args="…"`.
pub(super) const COMMA: &str = "a comma";

pub(super) const NO_UNITS: &str = "numbers have no units: times are seconds, and lengths mm";

/// Advice for a statement that starts with a word that ASL does not have.
pub(super) fn foreign_statement(word: &str) -> Option<&'static str> {
    Some(match word {
        "do" => "ASL's loops are while and for",
        "switch" | "elseif" | "elif" => "write if, and else if",
        "function" | "def" => "a function is declared with <function name=\"…\" params=\"…\">",
        _ => return None,
    })
}
