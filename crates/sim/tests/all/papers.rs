//! Tables for papers, and the options of figures.

use sim::Report;
use sim::figure::{Mark, Plot, Width};

use crate::support::{Scratch, TWO_ARMS, build, by_policy, config, refusal, run, small};

fn document<'a>(report: &'a Report, name: &str) -> &'a str {
    let found = report.documents.iter().find(|(own, _)| own == name);
    &found.unwrap().1
}

#[test]
fn labels_stay_text_in_latex_and_markdown() {
    let policy = r"type = 'ucb'
        label = '[a] 5% & $x_1$ | \input{f} <b> δ -- é 中'";
    let report = run(&config("horizon = 2\nruns = 2", TWO_ARMS, &[policy]));
    let latex = concat!(
        r"{[}a] 5\% \& \$x\_1\$ \textbar{} \textbackslash{}input\{f\} \textless{}b\textgreater{} ",
        r"\ensuremath{\delta} -{}- é {\ifdefined\Umathchar 中\else(U+4E2D)\fi} & $0.300 \pm 0.000$"
    );
    assert!(document(&report, "summary.tex").contains(latex));
    let markdown = r"| \[a\] 5% \& \$x\_1\$ \| \\input{f} \<b\> δ -- é 中 | 0.300 ± 0.000 |";
    assert!(document(&report, "summary.md").contains(markdown));
}

#[test]
fn no_text_of_a_user_steers_a_path_a_terminal_or_a_spreadsheet() {
    let arms = "distribution = 'replay'\nfile = 't.csv'";
    let policy = "type = 'formula'\nlabel = ' =1+1/../../x'";
    let rest = r#"[plot]
        title = "../<y>"
        [[sweep]]
        key = "policy.index"
        values = ["-mean", "mean +\r\n\t1/n"]"#;
    let scratch = Scratch::with(&(config("horizon = 9\nruns = 2", arms, &[policy]) + rest));
    scratch.write("t.csv", "@SUM(A1),../z\u{1b}[31m\n1,2\n3,5\n");
    let printed = scratch.succeeds("a.toml --out a/b/c");
    assert!(printed.contains("mean +   1/n"), "{printed}");
    assert_eq!(scratch.files("").len(), 2);
    assert!(scratch.files("a").is_empty() && scratch.files("a/b").is_empty());
    let pulls = scratch.read("a/b/c/pulls.csv");
    assert!(
        pulls.contains("1,'-mean,' =1+1/../../x,1,'@SUM(A1),"),
        "{pulls}"
    );
    assert!(pulls.contains(",../z [31m,"), "{pulls}");
    assert!(
        scratch
            .read("a/b/c/summary.md")
            .contains("| mean +   1/n |")
    );
    let svg = scratch.read("a/b/c/sweep.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.descendants().any(|node| node.text() == Some("../<y>")));
    scratch.succeeds("plot a/b/c");

    scratch.refuses("check \u{1b}[31m", "cannot read  [31m");
}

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
