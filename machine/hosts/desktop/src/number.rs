//! Numbers as they are typed on the command line: `69`, `0x45` or `$45`.

pub fn parse<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let digits = text.trim().replace('_', "");
    let hex = ["0x", "0X", "$"]
        .iter()
        .find_map(|prefix| digits.strip_prefix(prefix));
    let number = u64::from_str_radix(hex.unwrap_or(&digits), if hex.is_some() { 16 } else { 10 })
        .map_err(|_| "write a whole number, as 69, 0x45 or '$45'")?;
    T::try_from(number).map_err(|_| format!("{number} does not fit in {} bits", size_of::<T>() * 8))
}

/// A whole number in any of its spellings, or a decimal fraction.
pub fn parse_real(text: &str) -> Option<f64> {
    let whole = parse::<u32>(text).map(f64::from);
    whole.or_else(|_| text.trim().parse()).ok()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn three_spellings_mean_one_number() {
        assert_eq!(
            ["69", "0x45", "$45"].map(parse::<u8>),
            [Ok(69), Ok(69), Ok(69)]
        );
        assert_eq!(
            parse::<u8>("$100"),
            Err("256 does not fit in 8 bits".into())
        );
        assert!(parse::<u8>("-1").is_err());
    }
}
