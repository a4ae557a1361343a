//! A chain beside a correct rebuild of it, and where the two part.

use serde::Serialize;

use super::measure::measure_from;
use super::{Kernel, Measure, build, keep_coverage, measure};
use crate::texture::{Content, Scalar, Texture, convert, srgb};
use crate::{Result, Task};

/// Smaller levels have too few texels for their means to say much.
const FEWEST_TEXELS: u64 = 16;
/// A change of brightness counts from this share of it. Sharper kernels move it by less.
const BRIGHTNESS_SLACK: f64 = 0.03;
/// It must also pass what rounding can do, in 8-bit codes. Block compression rounds to 5 or 6 bits.
const CODE_SLACK: f64 = 1.5;
const COMPRESSED_CODE_SLACK: f64 = 3.0;
/// A change of coverage counts from this share of level 0's, and from half a texel.
const COVERAGE_SLACK: f64 = 0.1;

#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// The alpha test's threshold.
    pub threshold: f32,
    pub levels: Vec<LevelAudit>,
    pub findings: Vec<Finding>,
    /// Box mips in linear light, weighted by alpha, with coverage kept.
    #[serde(skip)]
    pub rebuilt: Texture,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LevelAudit {
    pub level: u32,
    pub size: [u32; 3],
    #[serde(flatten)]
    pub measured: Measure,
    pub rebuilt: Measure,
}

impl Audit {
    /// Such as `64x32`, or for a volume `64x32x8`.
    pub fn size_text(&self, level: u32) -> String {
        let axes = if self.levels[0].size[2] > 1 { 3 } else { 2 };
        self.levels[level as usize].size.map(|side| side.to_string())[..axes].join("x")
    }
}

impl LevelAudit {
    fn texels(&self) -> u64 {
        self.size.map(u64::from).iter().product()
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Darkens,
    Brightens,
    Thins,
    Thickens,
    /// The file is read as linear, and its mips look like those of an sRGB picture.
    Untagged,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub fault: Fault,
    /// The level at which it is worst.
    pub level: u32,
    pub message: String,
}

/// Measures the levels of `texture` beside a rebuild. `threshold` is the alpha test's, 0.5 by default.
pub fn audit(texture: &Texture, threshold: Option<f32>, task: &Task) -> Result<Audit> {
    let threshold = threshold.unwrap_or(0.5);
    let plain = convert::expanded(texture, "to measure it", task)?;
    let measured = measure(&plain, threshold, task)?;
    let mut rebuilt = build(&plain, Kernel::Box, false, task)?;
    let mut reference = [vec![measured[0]], measure_from(1, &rebuilt, threshold, task)?].concat();
    if measured[0].coverage.is_some_and(|coverage| coverage > 0.0 && coverage < 1.0) {
        rebuilt = keep_coverage(&rebuilt, threshold, task)?;
        // Scaling alpha changes its weights, so the brightness stays that of the plain average.
        for (level, kept) in reference[1..].iter_mut().zip(measure_from(1, &rebuilt, threshold, task)?) {
            *level = Measure { brightness: level.brightness, ..kept };
        }
    }
    let levels: Vec<LevelAudit> = (0..)
        .zip(measured.into_iter().zip(reference))
        .map(|(level, (measured, rebuilt))| LevelAudit {
            level,
            size: plain.layout().level_size(level),
            measured,
            rebuilt,
        })
        .collect();
    let judge = Judge { texture: &plain, levels: &levels, threshold, task };
    let mut findings = Vec::new();
    if plain.meaning.content.is_colour() && levels.len() > 1 {
        findings.extend(judge.brightness()?);
        findings.extend(judge.coverage());
    }
    Ok(Audit { threshold, levels, findings, rebuilt })
}

struct Judge<'a> {
    texture: &'a Texture,
    levels: &'a [LevelAudit],
    threshold: f32,
    task: &'a Task,
}

impl Judge<'_> {
    /// Level 1, and the later ones that are large enough to judge.
    fn judged(&self) -> impl Iterator<Item = &LevelAudit> {
        self.levels[1..].iter().filter(|level| level.level == 1 || level.texels() >= FEWEST_TEXELS)
    }

    /// The level whose brightness is furthest from what it should be, and by what share, if that counts.
    fn drift(&self, content: Content, pair: impl Fn(usize) -> [f64; 2]) -> Option<(u32, f64)> {
        let slack =
            if self.texture.origin.expanded_from.is_some() { COMPRESSED_CODE_SLACK } else { CODE_SLACK };
        let code =
            |light: f64| 255.0 * if content == Content::Srgb { srgb::from_linear(light) } else { light };
        let is_precise = self.texture.format().scalar != Scalar::U8;
        let change = |level: &LevelAudit| {
            let [got, wanted] = pair(level.level as usize);
            let share = got / wanted - 1.0;
            let is_past_rounding = is_precise || (code(got) - code(wanted)).abs() > slack;
            (wanted > 0.0 && share.abs() > BRIGHTNESS_SLACK && is_past_rounding)
                .then_some((level.level, share))
        };
        // Of levels that are about as bad, the first is the one to name.
        self.judged().filter_map(change).reduce(|a, b| if b.1.abs() > a.1.abs() + 0.005 { b } else { a })
    }

    fn brightness(&self) -> Result<Option<Finding>> {
        let content = self.texture.meaning.content;
        let own = self.drift(content, |level| {
            [self.levels[level].measured.brightness, self.levels[level].rebuilt.brightness]
        });
        let as_srgb = self.drift_as_srgb()?;
        let finding = |fault, level, message| Some(Finding { fault, level, message });
        Ok(match (own, as_srgb) {
            (None, Some(Some((level, share)))) if share < 0.0 => finding(
                Fault::Untagged,
                level,
                format!(
                    "The file does not say that it is sRGB. If it is, level {level} is {:.0}% darker than it should \
                     be; set the content to srgb to check.",
                    -100.0 * share
                ),
            ),
            (Some((level, share)), Some(None)) if share > 0.0 => finding(
                Fault::Untagged,
                level,
                format!(
                    "Read as linear, level {level} is {:.0}% too bright. The mips are right for sRGB, so set the \
                     content to srgb.",
                    100.0 * share
                ),
            ),
            (Some((level, share)), _) => {
                let (fault, word) =
                    if share < 0.0 { (Fault::Darkens, "darker") } else { (Fault::Brightens, "brighter") };
                let (percent, cause) = (100.0 * share.abs(), self.cause(level as usize)?);
                finding(
                    fault,
                    level,
                    format!("Level {level} is {percent:.0}% {word} than a correct rebuild{cause}."),
                )
            }
            _ => None,
        })
    }

    /// For 8-bit linear colour, which is how an untagged DDS or KTX is read: the drift if it were sRGB.
    fn drift_as_srgb(&self) -> Result<Option<Option<(u32, f64)>>> {
        let format = self.texture.format();
        if self.texture.meaning.content != Content::Linear
            || format.scalar != Scalar::U8
            || (format.channels < 3 && !self.texture.meaning.grey)
        {
            return Ok(None);
        }
        let mut tagged = self.texture.clone();
        tagged.meaning.content = Content::Srgb;
        let levels = measure(&tagged, self.threshold, self.task)?;
        Ok(Some(self.drift(Content::Srgb, |level| [levels[level].brightness, levels[0].brightness])))
    }

    /// Names the usual mistake, if making it on purpose gives about the same brightness.
    fn cause(&self, level: usize) -> Result<&'static str> {
        let careless = build(self.texture, Kernel::Box, true, self.task)?;
        let careless = measure_from(level, &careless, self.threshold, self.task)?[0].brightness;
        let LevelAudit { measured, rebuilt, .. } = self.levels[level];
        let explains =
            (measured.brightness - careless).abs() < (measured.brightness - rebuilt.brightness).abs() / 3.0;
        let is_srgb = self.texture.meaning.content == Content::Srgb;
        Ok(match self.levels[0].measured.alpha.is_some_and(|alpha| alpha < 0.999) {
            _ if !explains => "",
            true if is_srgb => ", as when sRGB codes are averaged without decoding or weighting by alpha",
            true => ", as when colour is averaged without weighting by alpha",
            false => ", as when sRGB codes are averaged without decoding",
        })
    }

    fn coverage(&self) -> Option<Finding> {
        let top = self.levels[0].measured.coverage.filter(|&top| top > 0.0)?;
        let change = |level: &LevelAudit| {
            let (got, kept) = (level.measured.coverage?, level.rebuilt.coverage?);

            let slack = (COVERAGE_SLACK * top).max(0.5 / level.texels() as f64);
            ((got - top).abs() > slack).then_some((level.level, got, kept))
        };
        let worse = |a: (u32, f64, f64), b: (u32, f64, f64)| {
            if (b.1 - top).abs() > (a.1 - top).abs() { b } else { a }
        };
        let (level, got, kept) = self.judged().filter_map(change).reduce(worse)?;
        let (fault, verb) =
            if got < top { (Fault::Thins, "thins out") } else { (Fault::Thickens, "thickens") };
        let [top, got, kept] = [top, got, kept].map(|share| 100.0 * share);
        let message = format!(
            "Under an alpha test at {}, the texture {verb}: {top:.1}% of level 0 passes, and {got:.1}% of level {level}. \
             Keeping coverage gives {kept:.1}%.",
            self.threshold
        );
        Some(Finding { fault, level, message })
    }
}
