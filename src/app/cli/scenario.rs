//! Moving AI scenario files, with errors that show the line at fault.

use std::path::{Path, PathBuf};

use pyrelight::{
    Diagnostic, Error, Result,
    grid::{Grid, MapError, Query, Scenario},
    read_text,
};

pub struct ScenarioFile {
    path: PathBuf,
    text: String,
    scenario: Scenario,
}

impl ScenarioFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let scenario = Scenario::parse(&text).map_err(|error| locate(&error, path, &text))?;
        Ok(Self { path: path.into(), text, scenario })
    }

    /// The queries, if every one of them can be put to `grid`.
    pub fn queries_for(&self, grid: &Grid) -> Result<&[Query]> {
        let queries = self.scenario.queries();
        let checked = queries.iter().try_for_each(|query| query.check(grid));
        checked.map(|()| queries).map_err(|error| locate(&error, &self.path, &self.text))
    }
}

fn locate(error: &MapError, path: &Path, text: &str) -> Error {
    let diagnostic = Diagnostic::new(error.to_string()).in_file(path);
    match error.line() {
        Some(line) => diagnostic.at_line(text, line, error.column().unwrap_or(1)).into(),
        None => diagnostic.into(),
    }
}
