//! Swept values as a figure words them. Of tables and long lists, only the parts that vary are named.

use input::config::{Value, plain};

/// Each of the `values` of the key called `name`, as in "0.5" or "(0.5, 0.4)", or else the parts in
/// which it differs from the others, as in "radius = 0.3".
pub(super) enum Wording {
    Whole(String),
    Parts(String),
}

pub(super) fn of(name: &str, values: &[Value]) -> Vec<Wording> {
    let mut parts = vec![Vec::new(); values.len()];
    let is_split = split(name, &Vec::from_iter(values.iter().map(Some)), &mut parts);
    let each = values.iter().zip(parts);
    each.map(|(value, parts)| match is_split && !parts.is_empty() {
        true => Wording::Parts(parts.join(", ")),
        false => Wording::Whole(words(value)),
    })
    .collect()
}

/// Adds the varying parts of each of `values` to its list, unless they are better read whole.
fn split(name: &str, values: &[Option<&Value>], parts: &mut [Vec<String>]) -> bool {
    let given = || values.iter().flatten();
    let mut children: Vec<(String, Vec<Option<&Value>>)> = Vec::new();
    if given().all(|value| value.is_table()) {
        for key in given()
            .filter_map(|value| value.as_table())
            .flat_map(|own| own.keys())
        {
            if children.iter().all(|(known, _)| known != key) {
                let each = values.iter().map(|value| (*value)?.get(key));
                children.push((key.clone(), each.collect()));
            }
        }
        children.retain(|(_, each)| varies(each));
    } else {
        let mut lengths = given().map(|value| value.as_array().map_or(0, Vec::len));
        let length = lengths
            .next()
            .filter(|&first| lengths.all(|own| own == first));
        for index in 0..length.unwrap_or(0) {
            let each = Vec::from_iter(values.iter().map(|value| (*value)?.get(index)));
            children.extend(varies(&each).then(|| (format!("{name}[{}]", index + 1), each)));
        }
        if 2 * children.len() >= length.unwrap_or(0) {
            return false;
        }
    }
    for (name, each) in &children {
        if !split(name, each, parts) {
            for (value, parts) in each.iter().zip(parts.iter_mut()) {
                parts.extend(value.map(|value| format!("{name} = {}", words(value))));
            }
        }
    }
    !children.is_empty()
}

fn varies(values: &[Option<&Value>]) -> bool {
    values.iter().any(|value| *value != values[0])
}

fn words(value: &Value) -> String {
    let items: Vec<String> = match value {
        Value::Array(items) => items.iter().map(words).collect(),
        Value::Table(table) => {
            let entry = |(key, item): (&String, _)| format!("{key} = {}", words(item));
            table.iter().map(entry).collect()
        }
        _ => return plain(value),
    };
    format!("({})", items.join(", "))
}
