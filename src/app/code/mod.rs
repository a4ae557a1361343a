//! The dialogs that export a descriptor as code and import one from it. Neither is modal, so that the
//! fields can be changed while the code is in view.

mod export;
mod import;
mod loss;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, Ui, Vec2, Window};
use egui_extras::syntax_highlighting::{CodeTheme, highlight};

use super::panel::{Action, Shown};

#[derive(Default)]
pub struct Code {
    open: Option<Open>,
    export: export::Exporter,
    import: import::Importer,
}

#[derive(Clone, Copy)]
enum Open {
    Export,
    Import,
}

impl Code {
    pub fn open_export(&mut self) {
        self.open = Some(Open::Export);
    }

    /// Opens the import dialog, with the text that the user pasted or dropped, if any.
    pub fn open_import(&mut self, source: Option<String>) {
        self.open = Some(Open::Import);
        source.into_iter().for_each(|source| self.import.set_source(source));
    }

    /// Shows whichever dialog is open. It is called in every frame.
    pub fn ui(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Vec<Action>) {
        self.export.finish_saving(actions);
        let Some(open) = self.open else { return };
        let title = match open {
            Open::Export => "Export as code",
            Open::Import => "Import from code",
        };
        // The descriptor's controls stay clear on the left.
        let screen = ui.ctx().content_rect();
        let size = (screen.size() - Vec2::new(350.0, 130.0))
            .clamp(Vec2::new(640.0, 360.0), Vec2::new(1150.0, 760.0));
        let (mut stays, mut done) = (true, false);
        let window = Window::new(title).open(&mut stays).collapsible(false).fixed_size(size);
        window.pivot(Align2::RIGHT_TOP).default_pos(screen.right_top() + Vec2::new(-12.0, 44.0)).show(
            ui.ctx(),
            |ui| {
                ui.take_available_space();
                match open {
                    Open::Export => self.export.ui(ui, shown, actions),
                    Open::Import => done = self.import.ui(ui, shown, actions),
                }
            },
        );
        if !stays || done {
            self.open = None;
        }
    }
}

/// `code` in colour. Every language without a highlighter of its own is near enough to C++ or Rust.
fn highlighted(ui: &Ui, code: &str, extension: &str) -> LayoutJob {
    let language = match extension {
        "rs" | "py" | "js" | "json" => extension,
        "wgsl" => "rs",
        _ => "cpp",
    };
    let mut job = highlight(ui.ctx(), ui.style(), &CodeTheme::from_style(ui.style()), code, language);
    if !ui.visuals().dark_mode {
        // The light theme's names and comments are too pale to read.
        job.sections
            .iter_mut()
            .for_each(|part| part.format.color = part.format.color.lerp_to_gamma(Color32::BLACK, 0.45));
    }
    job
}
