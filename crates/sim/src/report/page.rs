//! A web page that needs no other file, and in which any text stays text.

use output::PaperTable;
use output::text::html_text as escaped;

/// Where the figures go once they are drawn. No escaped text can hold it.
const FIGURES: &str = "<!-- figures -->\n";

/// A page in the making.
pub(crate) struct Page(String);

impl Page {
    pub fn new(title: &str) -> Self {
        let (title, style) = (escaped(title), include_str!("page.css"));
        Self(format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
        ))
    }

    pub fn heading(&mut self, text: &str) {
        self.0 += &format!("<h2>{}</h2>\n", escaped(text));
    }

    /// A paragraph in small type, unless it is empty.
    pub fn remark(&mut self, text: &str) {
        if !text.is_empty() {
            self.0 += &format!("<p class=\"remark\">{}</p>\n", escaped(text));
        }
    }

    pub fn table(&mut self, table: &PaperTable) {
        self.0 += &format!("<div class=\"wide\">\n{}</div>\n", table.html());
    }

    pub fn definition(&mut self, name: &str, text: &str, remarks: impl Iterator<Item = String>) {
        self.0 += &format!("<h3>{}</h3>\n<p>{}</p>\n", escaped(name), escaped(text));
        remarks.for_each(|remark| self.remark(&remark));
    }

    /// Lines of fixed width, which the reader can open.
    pub fn folded(&mut self, summary: &str, lines: &str) {
        let (summary, lines) = (escaped(summary), escaped(lines));
        self.0 += &format!(
            "<details><summary>{summary}</summary><pre class=\"wide\">{lines}</pre></details>\n"
        );
    }

    /// Keeps a place for [`with_figures`].
    pub fn figures(&mut self) {
        self.0 += FIGURES;
    }

    pub fn finish(self) -> String {
        self.0 + "</body>\n</html>\n"
    }
}

/// A finished `page`, with each figure's stem and SVG file in their place.
pub(super) fn with_figures(page: &str, figures: &[(&str, String)]) -> String {
    let figure = |(stem, svg): &(&str, String)| {
        let (stem, element) = (escaped(stem), &svg[svg.find("<svg").unwrap_or(0)..]);
        format!("<figure><figcaption>{stem}</figcaption>\n{element}</figure>\n")
    };
    page.replacen(FIGURES, &String::from_iter(figures.iter().map(figure)), 1)
}
