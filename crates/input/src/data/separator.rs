//! Which separator a table has: the one that leaves values in most rows. If several do, the header
//! decides.

use super::cell::{Cell, quoted};
use super::options::{Options, SEPARATOR, Separator};
use super::sample::{Line, Sample};

/// The table, split in one way.
struct Split {
    sample: Sample,
    /// How many of its rows then look like data.
    rows: usize,
    /// Whether the names above those rows are as many as their cells.
    has_header: bool,
}

/// The lines of `head`, split by the separator that they show.
pub(super) fn split(head: &[u8], options: &Options) -> Result<Sample, String> {
    use Separator::{Byte, Spaces};
    let occurs = |separator: &Separator| match separator {
        Byte(byte) => head.contains(byte),
        Spaces => head.contains(&b' '),
        Separator::None => true,
    };
    let separators = b"\t;|,"
        .map(Byte)
        .into_iter()
        .chain([Spaces, Separator::None]);
    let split = |separator| Split::new(Sample::new(head, separator, options), options);
    let mut splits: Vec<_> = separators.filter(occurs).map(split).collect();
    let most = splits.iter().map(|split| split.rows).max().unwrap_or(0);
    let is_delimited = |split: &Split| matches!(split.sample.separator, Byte(_));
    // Under a header, most rows may stop after their first cell.
    splits.retain(|split| 2 * split.rows > most || split.has_header && is_delimited(split));
    let mut splits = splits.into_iter();
    let Some(first) = splits.next() else {
        return Ok(Sample::new(head, Separator::COMMA, options));
    };
    let separator = first.sample.separator;
    // Only a comma or a space can be part of a number. A name can hold a space too.
    let rival = match separator {
        Byte(_) if first.has_header => None,
        Byte(b',') | Spaces => splits.rfind(|it| it.has_header || it.rows >= first.rows),
        _ => splits.find(|it| it.has_header && is_delimited(it)),
    };
    let Some(rival) = rival else {
        return Ok(first.sample);
    };
    let mark = if separator == Spaces { ' ' } else { ',' };
    let is_in_numbers = [options.decimal, options.thousands].contains(&Some(mark));
    let is_whole = rival.sample.separator == Separator::None;
    if is_whole && (is_in_numbers || rival.has_header && !first.has_header) {
        return Ok(rival.sample);
    }
    let lines = &first.sample.lines;
    let row = (lines.iter().find(|line| is_data(line, separator))).map_or(1, |line| line.row);
    let text = head
        .split(|&byte| byte == b'\n')
        .nth((row - options.skip - 1) as usize);
    let [first, rival] =
        [first, rival].map(|it| options.setting(&SEPARATOR, it.sample.separator.name()));
    Err(format!(
        "row {row}: {} could be {}; give {first} or {rival}",
        quoted(&String::from_utf8_lossy(text.unwrap_or_default())),
        if is_whole {
            "one number or several"
        } else {
            "split in two ways"
        },
    ))
}

impl Split {
    fn new(sample: Sample, options: &Options) -> Self {
        let (lines, separator) = (&sample.lines, sample.separator);
        let mut data: Vec<_> = (0..lines.len())
            .filter(|&it| is_data(&lines[it], separator))
            .collect();
        // A number and a word, such as `12 kg`, are two columns only if a program wrote them.
        if separator == Separator::Spaces && !sample.is_quoted && sample.comment.is_none() {
            data.retain(|&it| lines[it].width() > 2 || lines[it].cell(1) != Cell::Text);
        }
        let has_header = data.get(data.len() / 2).is_some_and(|&middle| {
            let mut above = sample.comment.iter().chain(&lines[..middle]);
            let names = match options.header {
                Some(true) => lines.first(),
                _ => above.rfind(|line| line.has_text() && !line.has(Cell::is_value)),
            };
            let row = &lines[middle];
            names.is_some_and(|it| it.cells.len() == row.cells.len() || it.width() == row.width())
        });
        let rows = data.len();
        Self {
            sample,
            rows,
            has_header,
        }
    }
}

/// Whether `separator` has split `line` into something besides text.
fn is_data(line: &Line, separator: Separator) -> bool {
    let has_value = line.has(Cell::is_value);
    // Spaces also follow other separators.
    let is_delimited = || line.cells.iter().any(|it| it.0.ends_with([',', ';']));
    match separator {
        Separator::None => has_value,
        Separator::Byte(_) => line.cells.len() > 1 && line.has(|cell| cell != Cell::Text),
        Separator::Spaces => has_value && line.width() > 1 && !is_delimited(),
    }
}
