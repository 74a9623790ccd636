//! Looking up what a user has named.

/// Letter case makes no difference. The error lists the names that there are.
pub fn find<T>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = (T, String)> + Clone,
) -> Result<T, String> {
    let found = (known.clone()).find(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|(item, _)| item).ok_or_else(|| {
        let names: Vec<_> = known.map(|(_, name)| name).collect();
        format!(
            "there is no {what} named `{name}`; there are {}",
            names.join(" ")
        )
    })
}
