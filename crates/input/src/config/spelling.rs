//! Matching the names that people type.

/// Whether two names differ only in letter case, hyphens, underscores and spaces.
pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// The option that `typed` names, or else a message with the nearest name and the full list.
/// `what` is the kind of thing, such as "policy".
pub fn choose<'a, T>(
    what: &str,
    typed: &str,
    options: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T, String> {
    let (names, mut options): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    Ok(options.swap_remove(place_of(what, typed, &names)?))
}

/// As [`choose`], for the place among `names`. One that is spelt exactly so comes first.
pub fn place_of(what: &str, typed: &str, names: &[&str]) -> Result<usize, String> {
    let exact = names.iter().position(|&name| name == typed);
    let found = exact.or_else(|| names.iter().position(|name| same_name(name, typed)));
    let shown = typed.escape_debug();
    found.ok_or_else(|| format!("unknown {what} `{shown}`; {}", advice(typed, names)))
}

/// What to do about `typed`, which is none of `names`.
pub fn advice(typed: &str, names: &[&str]) -> String {
    let all = names.join(", ");
    match nearest(typed, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`? The choices are {all}"),
        None => format!("the choices are {all}"),
    }
}

/// The name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.8;
    let spelling = |name| letters(name).take(64).collect::<String>();
    let typed = spelling(typed);
    names
        .map(|name| (strsim::jaro_winkler(&typed, &spelling(name)), name))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | ' '))
        .flat_map(char::to_lowercase)
}
