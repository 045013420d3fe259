//! The options of figures, in `[plot]` tables.

use sim::figure::{Mark, Plot, Width};

use crate::support::{build, by_policy, refusal, run, small};

#[test]
fn plot_options_restyle_figures_and_change_no_job() {
    let plots = "[[plot]]\nsize = 'one-column'\ntitle = 'T'\ny_max = 9\nbands = 'none'\n\
        [[plot]]\nfigure = 'regret_log'\nx_label = 't'\nbands = 'quantiles'";
    let fingerprint = |text: &str| build(text).unwrap().jobs()[0].fingerprint;
    assert_eq!(fingerprint(&(small() + plots)), fingerprint(&small()));

    let report = run(&(small() + plots));
    let mut figures = report.figures.iter().map(|(_, figure)| figure);
    assert!(figures.all(|figure| figure.width == Width::OneColumn && figure.title == "T"));
    let [main, log] = [0, 1].map(|nth| &report.figures[nth].1.panels[0]);
    assert_eq!((main.y.max, log.y.max), (Some(9.0), None));
    assert_eq!((&*main.x.label, &*log.x.label), ("Round", "t"));
    let last_band_top = |plot: &Plot| {
        let Plot::Marks(marks) = plot else {
            return None;
        };
        marks.iter().find_map(|mark| match mark {
            Mark::Band { spans, .. } => Some(spans.last()?.upper),
            _ => None,
        })
    };
    assert_eq!(last_band_top(&main.plot), None);
    let q95 = by_policy(&report, "summary", "q95")[0].1[0];
    assert_eq!(last_band_top(&log.plot), Some(q95));
}

#[test]
fn bad_plot_options_are_refused_before_the_run() {
    for (options, cause) in [
        ("figure = 'regrt'", "did you mean `regret`"),
        ("size = 'large'", "one-column"),
        ("x_min = 5\nx_max = 5", "above `x_min`"),
        ("y_scale = 'log'\ny_min = 0", "above 0"),
    ] {
        let message = refusal(&format!("{}[plot]\n{options}", small()));
        assert!(message.contains(cause), "{message}");
    }
}
