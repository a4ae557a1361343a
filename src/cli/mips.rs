use std::path::PathBuf;

use serde::Serialize;

use super::options::Shared;
use super::{Status, terminal};
use crate::texture::mips::{self, Audit, LevelAudit};
use crate::texture::{Mips, TextureOptions, patterns, prepare, save};
use crate::{Result, Texture};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  texelscope mips leaves.dds                                  check the file's own mips
  texelscope mips leaves.png --keep-coverage -o leaves.ktx2   build a chain and save it")]
pub struct Args {
    #[command(flatten)]
    shared: Shared,
    /// Save a rebuilt chain, or with --mips file the file's own
    #[arg(short, long, value_name = "OUT.ktx2|dds")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    /// Where the measured levels come from.
    mips: String,
    content: String,
    #[serde(flatten)]
    audit: &'a Audit,
    saved: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let input = args.shared.file();
    args.output.as_deref().map(save::check_path).transpose()?;
    args.shared.check_output(args.output.as_ref(), &[])?;
    let options = args.shared.preset()?.texture;
    let stored = terminal::with_progress(|task| patterns::open(input, &options, task))?;
    // With -o, the report is of the chain that was saved.
    let keeps_own = args.output.is_none() && prepare::chosen_mips(&stored, &options) == Mips::File;
    let options = if keeps_own {
        TextureOptions { mips: Some(Mips::File), ..options }
    } else {
        prepare::rebuilding(&options)
    };
    let texture = terminal::with_progress(|task| prepare::prepare(&stored, &options, task))?;
    let audit = terminal::with_progress(|task| mips::audit(&texture, options.keep_coverage, task))?;

    let mut notes = texture.origin.notes.clone();
    if let Some(output) = &args.output {
        notes.extend(terminal::with_progress(|task| save::file(output, &texture, task))?);
    }
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
    let report = Report {
        mips: prepare::chosen_mips(&stored, &options).to_string(),
        content: texture.meaning.content.to_string(),
        audit: &audit,
        saved: args.output.map(|output| output.display().to_string()),
    };
    if args.shared.json() {
        terminal::print_json(&report);
    } else {
        print(&report, &texture);
    }
    Ok(Status::Done)
}

fn print(report: &Report, texture: &Texture) {
    let Audit { levels, findings, threshold, .. } = report.audit;
    let is_colour = texture.meaning.content.is_colour();
    let source = if report.mips == "file" {
        "the file's own".to_owned()
    } else {
        format!("built with {}", report.mips)
    };
    terminal::print(format_args!(
        "{}, {}: {} levels, {source}",
        texture.format(),
        report.content,
        levels.len()
    ));
    for finding in findings {
        terminal::print(format_args!("! {}", finding.message));
    }
    if findings.is_empty() && is_colour && levels.len() > 1 {
        terminal::print("The levels keep their brightness and coverage.");
    }

    let mut heading = format!(
        "\nlevel {:<18}{:>13}{:>13}",
        "size",
        if is_colour { "brightness" } else { "mean" },
        "rebuilt"
    );
    if levels[0].measured.coverage.is_some() {
        heading += &format!("{:>13}{:>10}", format!("alpha>={threshold}"), "rebuilt");
    }
    terminal::print(heading);
    for LevelAudit { level, measured, rebuilt, .. } in levels {
        let size = report.audit.size_text(*level);
        let [own, other] = [measured, rebuilt].map(|measure| number(measure.brightness));
        let mut row = format!("{level:>5} {size:<18}{own:>13}{other:>13}");
        if let Some((own, other)) = measured.coverage.zip(rebuilt.coverage) {
            row += &format!("{:>12.1}%{:>9.1}%", 100.0 * own, 100.0 * other);
        }
        terminal::print(row);
    }
    if let Some(saved) = &report.saved {
        terminal::print(format_args!("\nSaved {saved}"));
    }
}

fn number(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value.abs()) {
        format!("{value:.4}")
    } else {
        format!("{value:.4e}")
    }
}
