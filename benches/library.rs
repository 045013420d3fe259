//! The Rust side of `interfaces.py`: one job through the `sim` library, with no file written.
//!
//! `library run CONFIG`, or `library interval DATA` or `library detect DATA`, where DATA holds
//! exponential observations as raw floats.

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;

use sim::detect::Watch;
use sim::interval::{Query, Rows};
use sim::{Document, Experiment, Registry, Runner};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, job, path] = &arguments[..] else {
        return Err("give a job and a file".into());
    };
    let registry = Registry::default();
    if job == "run" {
        let experiment = Experiment::new(&Document::read(path.as_ref())?, &registry)?;
        black_box(Runner::new(None)?.run(&experiment, &mut |_| ControlFlow::Continue(()))?);
        return Ok(());
    }
    let bytes = std::fs::read(path)?;
    let values = (bytes.as_chunks().0.iter()).map(|&float| f64::from_ne_bytes(float));
    let settings = Document::parse("settings", "family = 'exponential'")?;
    if job == "detect" {
        black_box(Watch::new(&settings, &registry)?.of_values(values)?);
    } else {
        black_box(Query::new(&settings, &registry)?.of_values(values, Rows::Last)?);
    }
    Ok(())
}
