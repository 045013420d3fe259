//! A sheet of an .xlsx workbook, as the text of a table.

use std::io::{self, Cursor, Read};
use std::iter::repeat_n;

use calamine::{Data, Range, Reader, SheetType, SheetVisible, Xlsx};

use super::cell::Cell;
use super::options::{Options, SHEET};
use crate::config::place_of;
use crate::limits;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// The sheet that `options` ask for, with each cell in the row and column that Excel shows.
pub(super) fn as_csv(input: impl Read, options: &Options) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = input
        .take(limits::WORKBOOK_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if length as u64 > limits::WORKBOOK_BYTES {
        let limit = limits::WORKBOOK_BYTES >> 20;
        return Err(io::Error::other(format!(
            "a workbook can be at most {limit} MiB; save the sheet as CSV"
        )));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| {
        io::Error::other(format!(
            "it is a zip archive, but no sound .xlsx workbook ({cause}); unpack it, or save it as .xlsx or CSV"
        ))
    })?;
    let sheet = chosen_sheet(&mut workbook, options).map_err(io::Error::other)?;
    let (top, left) = sheet.start().unwrap_or_default();
    let mut writer = csv::Writer::from_writer(vec![b'\n'; top as usize]);
    for row in sheet.rows() {
        let cells = row.iter().map(|cell| text(cell, options.decimal));
        writer.write_record(repeat_n(String::new(), left as usize).chain(cells))?;
    }
    writer.into_inner().map_err(|cause| cause.into_error())
}

fn chosen_sheet(workbook: &mut Workbook, options: &Options) -> Result<Range<Data>, String> {
    let sheets = workbook.sheets_metadata().to_vec();
    let typed = options.sheet.as_deref();
    let names: Vec<&str> = (sheets.iter())
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .filter(|sheet| sheet.visible == SheetVisible::Visible || typed == Some(&sheet.name))
        .map(|sheet| sheet.name.as_str())
        .collect();
    let mut load = |name| (workbook.worksheet_range(name)).map_err(|cause| cause.to_string());
    if let Some(typed) = typed {
        let place = match typed.parse() {
            Ok(number @ 1..) if number <= names.len() && !names.contains(&typed) => number - 1,
            _ => place_of("sheet", typed, &names)?,
        };
        return load(names[place]);
    }
    let mut filled = Vec::new();
    for name in &names {
        let sheet = load(name)?;
        let has_value = |(_, _, cell)| Cell::read(&text(cell, None)).is_value();
        if sheet.used_cells().any(has_value) {
            filled.push(sheet);
        }
        if filled.len() > 1 {
            let (names, sheet) = (names.join("`, `"), options.name(&SHEET));
            return Err(format!(
                "several sheets hold data; choose one of `{names}` with {sheet}"
            ));
        }
    }
    filled
        .pop()
        .ok_or_else(|| "no sheet holds numbers".to_owned())
}

fn text(cell: &Data, decimal: Option<char>) -> String {
    match cell {
        Data::Float(value) => {
            let mut text = value.to_string();
            // A stored 1.234 is in no doubt, and neither is 1.2340.
            if text
                .split_once('.')
                .is_some_and(|(_, digits)| digits.len() == 3)
            {
                text.push('0');
            }
            match decimal {
                Some(',') => text.replace('.', ","),
                _ => text,
            }
        }
        // Excel keeps a date as a count of days, which must not pass for an observation.
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string().replace(char::is_control, " "),
    }
}
