//! Everything that a config can name. Names and TOML values stop here.

use catalog::arms::{self, ArmsBuilder};
use catalog::bound::{self, BoundBuilder, BoundLookup};
use catalog::family::{self, FamilyBuilder, FamilyLookup};
use catalog::policy::{self, PolicyBuilder, PolicyLookup};
use catalog::rule::{self, BudgetRuleBuilder, RuleBuilder};

pub use catalog::{Catalog, Entry};
use kinds::kind::{self, Kind, Lookup};

/// The catalogs that configs are read against. [`Registry::default`] holds the built-in entries.
pub struct Registry {
    /// The values of `experiment`.
    pub experiments: Catalog<dyn Kind>,
    /// The values of `distribution` in `[arms]`.
    pub arms: Catalog<ArmsBuilder>,
    /// The values of `type` in `[[policy]]`.
    pub policies: Catalog<PolicyBuilder>,
    /// The values of `type` in `[[policy]]`, in a best-arm experiment.
    pub rules: Catalog<RuleBuilder>,
    /// The same, if it has a `budget`.
    pub budget_rules: Catalog<BudgetRuleBuilder>,
    /// The values of `type` in `[[bound]]`, and of `bound` elsewhere.
    pub bounds: Catalog<BoundBuilder>,
    /// The values of `family` in `[[policy]]`.
    pub families: Catalog<FamilyBuilder>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            experiments: Catalog::new(kind::built_in()),
            arms: Catalog::new(arms::built_in()),
            policies: Catalog::new(policy::built_in()),
            rules: Catalog::new(rule::built_in()),
            budget_rules: Catalog::new(rule::fixed_budget::built_in()),
            bounds: Catalog::new(bound::built_in()),
            families: Catalog::new(family::built_in()),
        }
    }
}

impl FamilyLookup for Registry {
    fn families(&self) -> &Catalog<FamilyBuilder> {
        &self.families
    }
}

impl BoundLookup for Registry {
    fn bounds(&self) -> &Catalog<BoundBuilder> {
        &self.bounds
    }
}

impl PolicyLookup for Registry {
    fn policies(&self) -> &Catalog<PolicyBuilder> {
        &self.policies
    }
}

impl Lookup for Registry {
    fn arms(&self) -> &Catalog<ArmsBuilder> {
        &self.arms
    }

    fn rules(&self) -> &Catalog<RuleBuilder> {
        &self.rules
    }

    fn budget_rules(&self) -> &Catalog<BudgetRuleBuilder> {
        &self.budget_rules
    }
}
