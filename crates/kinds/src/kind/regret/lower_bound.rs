//! The asymptotic lower bound on regret, as a table and as a line.

use catalog::family::whole_range;
use laws::linear::Response;
use output::Table;
use policies::kinf_regret_constant;
use policies::linear::regret_constant;

use super::scenario::Scenario;

const LAI_ROBBINS: &str = "lai_robbins";
const BURNETAS_KATEHAKIS: &str = "burnetas_katehakis";
const ANANTHARAM: &str = "anantharam";
const LATTIMORE_SZEPESVARI: &str = "lattimore_szepesvari";

/// Each bound's table, with its legend.
pub(super) const LINES: [(&str, &str); 4] = [
    (LAI_ROBBINS, "Lai-Robbins (asymptotic)"),
    (BURNETAS_KATEHAKIS, "Burnetas-Katehakis (asymptotic)"),
    (ANANTHARAM, "Anantharam et al. (asymptotic)"),
    (LATTIMORE_SZEPESVARI, "Lattimore-Szepesvári (asymptotic)"),
];

/// The bound that applies to a scenario's arms.
pub(super) struct LowerBound<'a> {
    /// That of its table.
    pub name: &'static str,
    /// Some constants take sums or a search, which wait until the table is needed.
    constant: Box<dyn Fn() -> Option<f64> + 'a>,
}

impl<'a> LowerBound<'a> {
    pub fn of(scenario: &'a Scenario) -> Option<Self> {
        let environment = &scenario.environment;
        let bound = |name, constant| Some(Self { name, constant });
        if scenario.has_changes() || environment.risk().is_some() {
            None
        } else if scenario.plays() > 1 {
            let constant = environment.anantharam_constant(scenario.plays())?;
            bound(ANANTHARAM, Box::new(move || Some(constant)))
        } else if let Some(arms) = environment.linear() {
            let Response::Gaussian(sd) = arms.response else {
                return None;
            };
            let (features, theta) = (arms.features()?, arms.theta()?);
            let constant = move || Some(regret_constant(features, theta, sd)?.lower);
            bound(LATTIMORE_SZEPESVARI, Box::new(constant))
        } else if let Some(constant) = environment.lai_robbins_constant() {
            bound(LAI_ROBBINS, Box::new(move || Some(constant)))
        } else {
            // The top is the one that policies assume by default.
            let top = whole_range(environment.arms()).upper;
            let laws = environment.arms().iter().map(|arm| arm.law.as_deref());
            let laws: Vec<_> = laws.collect::<Option<_>>()?;
            let constant = Box::new(move || kinf_regret_constant(&laws, top));
            bound(BURNETAS_KATEHAKIS, constant)
                .filter(|_| top.is_finite() && !environment.is_random())
        }
    }

    /// Its constant × ln t at these `rounds`, if the constant is found.
    pub fn table(&self, rounds: &[u64]) -> Option<Table> {
        let constant = (self.constant)()?;
        let regret: Vec<_> = rounds.iter().map(|&t| constant * (t as f64).ln()).collect();
        let table = Table::new(self.name).with("t", rounds.to_vec());
        Some(table.with("regret", regret))
    }
}
