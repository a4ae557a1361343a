//! Opening what each pane shows.

use eframe::egui::Context;

use super::job::Job;
use crate::backend::{self, Availability};
use crate::capture::RecordedView;
use crate::report::source::{Source, SourceName};
use crate::support::Id;
use crate::{Backend, Result};

/// One side's source.
#[derive(Default)]
pub struct Slot {
    /// Changes with each source that is opened.
    pub id: Id,
    /// None while it is being opened.
    pub source: Option<Result<Source>>,
    asked: Option<Option<SourceName>>,
    job: Job<Source>,
}

#[derive(Default)]
pub struct Sources {
    pub sides: [Slot; 2],
    devices: Job<Vec<Availability>>,
}

impl Sources {
    /// Works toward the sources with these names, and says which sides' have just arrived.
    pub fn update(&mut self, ctx: &Context, names: &[Option<SourceName>; 2]) -> [bool; 2] {
        let [a, b] = &mut self.sides;
        let arrived = a.update(ctx, &names[0], backend::default_a);
        // B's default is the adapter of A's GPU, so it waits for A.
        let may_open = a.source.is_some() || names[1].is_some();
        let beside = a.opened().and_then(Source::backend).cloned();
        [arrived, may_open && b.update(ctx, &names[1], move || backend::default_b(beside.as_deref()))]
    }

    pub fn is_opening(&self) -> bool {
        self.sides.iter().any(|slot| slot.source.is_none())
    }

    /// Opens a side's source afresh, as after a lost device.
    pub fn retry(&mut self, side: usize) {
        self.sides[side].asked = None;
    }

    /// Every backend's devices. They are listed when first asked for.
    pub fn devices(&mut self, ctx: &Context) -> Option<&[Availability]> {
        self.devices.poll();
        if self.devices.is_stale() && !self.devices.is_running() {
            self.devices.start(ctx, |_| Ok(backend::devices()));
        }
        self.devices.value().map(Vec::as_slice)
    }
}

impl Slot {
    pub fn opened(&self) -> Option<&Source> {
        self.source.as_ref()?.as_ref().ok()
    }

    /// The recorded scene that this side shows, if it does.
    pub fn recording(&self) -> Option<&RecordedView> {
        self.opened()?.recording().map(|view| &**view).filter(|view| view.scene.is_some())
    }

    fn update(
        &mut self,
        ctx: &Context,
        name: &Option<SourceName>,
        default: impl FnOnce() -> Result<std::sync::Arc<dyn Backend>> + Send + 'static,
    ) -> bool {
        if self.asked.as_ref() != Some(name) {
            (self.asked, self.source, self.id) = (Some(name.clone()), None, Id::default());
            let name = name.clone();
            self.job.start(ctx, move |_| match name {
                Some(name) => Source::open(&name),
                None => default().map(Source::Backend),
            });
        } else if let Some(source) = self.job.take() {
            (self.source, self.id) = (Some(source), Id::default());
            return true;
        }
        false
    }
}
