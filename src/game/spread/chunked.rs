//! A vector whose clones share their memory until one of them changes.

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

/// The items in a chunk, which is the most that one write to a clone copies.
const CHUNK: usize = 512;

/// A copy-on-write vector. Every chunk but the last is full, and none is empty.
#[derive(Clone)]
pub(super) struct ChunkedVec<T> {
    chunks: Vec<Arc<Vec<T>>>,
    len: usize,
}

impl<T> Default for ChunkedVec<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0 }
    }
}

impl<T: Clone> ChunkedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn last(&self) -> Option<&T> {
        self.chunks.last()?.last()
    }

    pub fn push(&mut self, item: T) {
        match self.chunks.get_mut(self.len / CHUNK) {
            Some(chunk) => Arc::make_mut(chunk).push(item),
            None => self.chunks.push(Arc::new(vec![item])),
        }
        self.len += 1;
    }

    /// Removes the last item, if there is one and it passes `test`.
    pub fn pop_if(&mut self, test: impl FnOnce(&T) -> bool) -> Option<T> {
        self.last().filter(|&last| test(last))?;
        let item = Arc::make_mut(self.chunks.last_mut()?).pop();
        self.len -= 1;
        self.chunks.truncate(self.len.div_ceil(CHUNK));
        item
    }

    /// Removes and returns the items from `index` on.
    pub fn split_off(&mut self, index: usize) -> Vec<T> {
        let mut tail: Vec<_> = (index..self.len).filter_map(|_| self.pop_if(|_| true)).collect();
        tail.reverse();
        tail
    }

    /// As [`slice::partition_point`].
    pub fn partition_point(&self, test: impl Fn(&T) -> bool) -> usize {
        let started = self.chunks.partition_point(|chunk| test(&chunk[0]));
        started.checked_sub(1).map_or(0, |at| at * CHUNK + self.chunks[at].partition_point(test))
    }
}

impl<T> Index<usize> for ChunkedVec<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for ChunkedVec<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK]
    }
}
