//! Error against births, for random sampling, importance and even sampling.

use crate::{
    SMALL,
    measure::{
        Study,
        births::{
            self, CONVERGED, EVEN, LEAST_SAVING, LEVELS, Method, POINTS, Point, RANDOM, at_error,
            saving,
        },
    },
    support::{
        Bench, Result,
        plot::Plot,
        report::{digits, figure},
    },
};

const METHODS: [(&str, Method); 3] = [
    ("Random", RANDOM),
    ("Random, a quarter culled by importance", Method { cull: 0.25, ..RANDOM }),
    ("Even", EVEN),
];

pub fn for_equal_error(bench: &mut Bench) -> Result {
    let study = Study::of(bench, SMALL, 2, 2);
    let converged = births::converged(&mut bench.gpu, study)?;
    let curve = |&(_, method)| births::curve(&mut bench.gpu, study, method, &converged, POINTS);
    let curves = METHODS.iter().map(curve).collect::<Result<Vec<_>>>()?;
    let (random, names) = (&curves[0], METHODS.map(|(name, _)| name));

    let method = format!(
        "Lit FLIP of the campfire's flame, thinned by linear LOD, against the flame with {CONVERGED} times its births; {}.",
        study.describe()
    );
    bench.report.table(
        "Error against births",
        &method,
        &[&["Births a second"], &names[..]].concat(),
    );
    for (index, point) in random.iter().enumerate() {
        bench
            .report
            .row(&digits(point.births), curves.iter().map(|curve| figure(curve[index].error)));
    }

    let levels = &random[LEVELS];
    let mut columns = vec!["Method".to_owned()];
    columns
        .extend(levels.iter().map(|level| format!("As good as {} random", digits(level.births))));
    columns.extend(["Times fewer births".into(), "Times fewer drawn".into()]);
    bench.report.table(
        "Births for equal error",
        "Births a second, interpolated on those curves. The ratios are geometric means over the columns.",
        &columns.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    for ((name, method), curve) in METHODS.into_iter().zip(&curves).skip(1) {
        let needed = levels
            .iter()
            .map(|level| figure(at_error(curve, level.error).map(|point| point.births)));
        let fewer = figure(saving(random, curve, |point| point.births));
        let fewer =
            if method.sampling == EVEN.sampling { fewer.at_least(LEAST_SAVING) } else { fewer };
        bench
            .report
            .row(name, needed.chain([fewer, figure(saving(random, curve, |point| point.drawn))]));
    }

    let points =
        |curve: &Vec<Point>| curve.iter().map(|point| [point.births, point.error]).collect();
    let plot = Plot {
        title: "Error against births",
        subtitle: &format!("The campfire's flame; {}", study.describe()),
        axes: ["births a second", "mean FLIP over lit pixels"],
        lines: names.into_iter().map(String::from).zip(curves.iter().map(points)).collect(),
    };
    bench.publish("births.svg", plot.svg())
}
