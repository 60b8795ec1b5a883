//! Draws each ratio, with its quartiles and its target, on a logarithmic axis.

use crate::report::Row;

const LABELS_WIDTH: f64 = 380.0;
const OCTAVE_WIDTH: f64 = 60.0;
const ROW_HEIGHT: usize = 17;

/// The axis runs between these powers of two, and a ratio outside them is drawn at the edge.
const OCTAVES: std::ops::RangeInclusive<i32> = -3..=4;

fn x(ratio: f64) -> f64 {
    let (first, last) = (f64::from(*OCTAVES.start()), f64::from(*OCTAVES.end()));
    (LABELS_WIDTH + OCTAVE_WIDTH * (ratio.log2().clamp(first, last) - first)).round()
}

pub fn svg(rows: &[Row]) -> String {
    let (width, bottom) = (x(f64::MAX) + 20.0, (rows.len() + 2) * ROW_HEIGHT);
    let (height, axis) = (bottom + 2 * ROW_HEIGHT, bottom + ROW_HEIGHT);
    let mut parts = vec![format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n\
         <text x='{width}' dx='-20' y='16' text-anchor='end'>The peer's time over isokern's: median \
         and quartiles. A black tick is the target, and orange misses it.</text>"
    )];
    for ratio in OCTAVES.map(|octave| 2_f64.powi(octave)) {
        let (x, colour) = (x(ratio), if ratio == 1.0 { "#777" } else { "#ddd" });
        parts.push(format!(
            "<path d='M{x} 24V{bottom}' stroke='{colour}'/>\
             <text x='{x}' y='{axis}' text-anchor='middle'>{ratio}</text>"
        ));
    }
    for (row, y) in rows.iter().zip((2 * ROW_HEIGHT..).step_by(ROW_HEIGHT)) {
        let Row { name, backend, peer, ratio, target, .. } = row;
        let colour =
            if target.is_some_and(|target| *ratio < target) { "#d55e00" } else { "#0072b2" };
        let ([low, high], median) = (row.ratio_quartiles.map(x), x(*ratio));
        parts.push(format!(
            "<text x='{LABELS_WIDTH}' dx='-8' y='{y}' dy='4' text-anchor='end'>{backend} {name} \
             ({peer})</text><path d='M{low} {y}H{high}' stroke='{colour}' stroke-width='2'/>\
             <circle cx='{median}' cy='{y}' r='4' fill='{colour}'/>"
        ));
        parts.extend(target.map(|it| format!("<path d='M{} {y}m0-6v12' stroke='black'/>", x(it))));
    }
    parts.push("</svg>".to_owned());
    parts.join("\n")
}
