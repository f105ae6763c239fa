//! Figures as a Markdown table, each with its ratio to the first row.

use std::fmt;

pub struct Table {
    title: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Option<f64>>)>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[impl ToString]) -> Self {
        let columns = columns.iter().map(ToString::to_string).collect();
        Self { title: title.into(), columns, rows: Vec::new() }
    }

    pub fn add(&mut self, name: &str, figures: impl IntoIterator<Item = Option<f64>>) {
        self.rows.push((name.to_owned(), figures.into_iter().collect()));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| {} | {} |", self.title, self.columns.join(" | "))?;
        writeln!(f, "|---|{}", "---|".repeat(self.columns.len()))?;
        for (index, (name, figures)) in self.rows.iter().enumerate() {
            write!(f, "| {name} |")?;
            for (figure, base) in figures.iter().zip(&self.rows[0].1) {
                // A ratio to a figure that prints as zero would be noise.
                match (figure, base.filter(|&base| index > 0 && base >= 0.005)) {
                    (Some(own), Some(base)) => write!(f, " {own:.2} ({:.2}x) |", own / base)?,
                    (Some(own), None) => write!(f, " {own:.2} |")?,
                    (None, _) => write!(f, " |")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
