//! Names that a table gives its arms or categories.

use unicode_normalization::UnicodeNormalization;

/// The places of `names` in their order: numbers first, by their size, and then the others.
pub fn name_order(names: &[String]) -> Vec<usize> {
    let number = |place: usize| names[place].parse().unwrap_or(f64::INFINITY);
    let mut places = Vec::from_iter(0..names.len());
    places.sort_by(|&a, &b| f64::total_cmp(&number(a), &number(b)).then(names[a].cmp(&names[b])));
    places
}

/// Refuses two names that may be one, typed in two ways.
pub fn distinct_names(names: &[&str], noun: &str) -> Result<(), String> {
    let mut seen = foldhash::HashMap::default();
    for (place, name) in names.iter().enumerate() {
        let key = name.nfkc().collect::<String>().to_lowercase();
        let key = key.trim_end_matches(".0").trim_end_matches('.').to_owned();
        if let Some(earlier) = seen.insert(key, place).map(|earlier| names[earlier]) {
            return Err(format!(
                "{earlier:?} and {name:?} may be one {noun} or two; spell them alike, or name them apart"
            ));
        }
    }
    Ok(())
}
