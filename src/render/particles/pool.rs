//! The memory of one layer's particles: rings of slots, in as many pages as it takes.

use std::collections::BTreeMap;

use wgpu::BufferUsages;

use crate::{
    fire::particles::layout::Slot,
    render::gpu::{Buffer, Commands},
};

pub(super) const SLOT_BYTES: u64 = size_of::<Slot>() as u64;
/// On default limits, one dispatch covers a page and one binding holds a listing of it.
pub(super) const PAGE_SLOTS: u32 = 1_500_000;

/// Where a ring lies.
#[derive(Clone, Copy)]
pub(super) struct SlotRange {
    pub page: usize,
    pub first: u32,
    pub slots: u32,
}

#[derive(Default)]
pub(super) struct Page {
    pub buffer: Option<Buffer>,
    /// Slots up to the end of the last ring.
    end: u32,
    /// The first slot and the length of each gap below `end`.
    gaps: BTreeMap<u32, u32>,
}

#[derive(Default)]
pub(super) struct Pool {
    pub pages: Vec<Page>,
}

impl Page {
    fn take(&mut self, slots: u32) -> Option<u32> {
        if let Some((&first, &length)) = self.gaps.iter().find(|&(_, &length)| length >= slots) {
            self.gaps.remove(&first);
            if length > slots {
                self.gaps.insert(first + slots, length - slots);
            }
            return Some(first);
        }
        let first = self.end;
        (first + slots <= PAGE_SLOTS).then(|| {
            self.end += slots;
            first
        })
    }
}

impl Pool {
    pub fn allocate(&mut self, slots: u32) -> SlotRange {
        let mut pages = self.pages.iter_mut().enumerate();
        let found = pages.find_map(|(index, page)| Some((index, page.take(slots)?)));
        let (page, first) = found.unwrap_or_else(|| {
            self.pages.push(Page { end: slots, ..Page::default() });
            (self.pages.len() - 1, 0)
        });
        SlotRange { page, first, slots }
    }

    pub fn free(&mut self, SlotRange { page, mut first, slots }: SlotRange) {
        let page = &mut self.pages[page];
        let end = first + slots + page.gaps.remove(&(first + slots)).unwrap_or(0);
        if let Some((&before, &length)) = page.gaps.range(..first).next_back()
            && before + length == first
        {
            page.gaps.remove(&before);
            first = before;
        }
        if end == page.end {
            page.end = first;
        } else {
            page.gaps.insert(first, end - first);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().filter_map(|page| Some(page.buffer.as_ref()?.size())).sum()
    }

    /// Gives every page a buffer that holds its rings, keeping the particles already there.
    pub fn commit(&mut self, commands: &mut Commands<'_>) {
        for page in &mut self.pages {
            let needed = u64::from(page.end) * SLOT_BYTES;
            let present = page.buffer.as_ref().map_or(0, |buffer| buffer.size());
            if needed <= present {
                continue;
            }
            let roomy = (present / SLOT_BYTES * 3 / 2).min(PAGE_SLOTS.into()) * SLOT_BYTES;
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            let grown = commands.gpu.buffer("particles", needed.max(roomy), usage);
            if let Some(old) = &page.buffer {
                commands.encoder.copy_buffer_to_buffer(old, 0, &grown, 0, present);
            }
            page.buffer = Some(grown);
        }
    }
}
