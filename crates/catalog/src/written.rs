//! The keys that go with any formula in a config.

use bounds::Model;
use formula::{Kl, is_name, mentions};
use input::Result;
use input::config::{Param, Section};

use crate::family::Families;

pub const PARAMETERS: Param = Param::derived(
    "parameters",
    "none",
    "numbers that the formula uses by name, such as { alpha = 0.5 }",
);

/// Whichever of two keys is given, with its meaning.
pub fn one_of<T>(section: &Section, [first, second]: [(Param, T); 2]) -> Result<(Param, T)> {
    match (section.has(&first.0), section.has(&second.0)) {
        (true, true) => {
            let fault = format!("give `{}` or `{}`, not both", first.0.name, second.0.name);
            Err(section.fault(&second.0, fault))
        }
        (true, false) => Ok(first),
        (false, true) => Ok(second),
        (false, false) => Err(section.missing(&first.0)),
    }
}

/// Reads the [`PARAMETERS`] of the formula `text`.
pub fn parameters(
    section: &mut Section,
    text: &str,
    is_reserved: impl Fn(&str) -> bool,
) -> Result<Vec<(String, f64)>> {
    section.named_numbers(&PARAMETERS, |name| {
        if !is_name(name) {
            Err("a parameter's name has ASCII letters, digits and `_`, and starts with no digit")
        } else if is_reserved(name) {
            Err("already has a meaning in a formula; choose another name")
        } else {
            Ok(mentions(text, name))
        }
    })
}

/// What `kl` means for each arm.
pub fn kls(families: &Families) -> std::result::Result<Vec<Kl>, &'static str> {
    Ok(match families {
        Families::Bernoulli(each) => vec![Kl::Bernoulli; each.len()],
        Families::Poisson(each) => vec![Kl::Poisson; each.len()],
        Families::Gaussian(each) => each.iter().copied().map(Kl::Gaussian).collect(),
        // The mean at scale 1 is the shape.
        Families::Gamma(each) => each
            .iter()
            .map(|gamma| Kl::Gamma {
                shape: gamma.mean(1.0),
            })
            .collect(),
        _ => {
            return Err(
                "a formula's `kl` needs the bernoulli, gaussian, poisson, exponential or gamma family",
            );
        }
    })
}
