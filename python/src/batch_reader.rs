//! Turns the batches of one Deep Sea entry, whose layout `docs/deepsea.md` gives, into arrays.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

const HEADER_BYTES: usize = 16;
const CELLS_AT: usize = 12;
/// The phase, z, age, counter and blind come before the cells.
const FACTS: usize = 5;

/// A cell's number is its place here, as in `Cell` of `deepsea/views.py`.
const LETTERS: &[u8] = b"? WSQNJM#";
const CELL_NUMBERS: [u8; 256] = {
    let (mut numbers, mut number) = ([0; 256], 0);
    while number < LETTERS.len() {
        numbers[LETTERS[number] as usize] = number as u8;
        number += 1;
    }
    numbers
};

/// The game uses a dead animal's id again, so this gives each animal a serial number in its place.
#[derive(Default)]
#[pyclass(module = "hilltop_arena._native")]
pub(crate) struct BatchReader {
    /// By id, for the living.
    serials: Vec<Option<i64>>,
    next_serial: i64,
}

type Bytes<'py> = Bound<'py, PyByteArray>;

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

#[pymethods]
impl BatchReader {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// A row of `int32` for each animal, and each one's serial number as an `int64`.
    fn read<'py>(&mut self, py: Python<'py>, batch: &[u8]) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let Batch { phase, cells, width, dead, records } =
            split(batch).ok_or_else(|| PyValueError::new_err("this is no batch"))?;
        for id in dead.as_chunks().0 {
            self.serials.get_mut(u32::from_le_bytes(*id) as usize).map(Option::take);
        }
        let (records, row_bytes) = (records.chunks_exact(width), 4 * (FACTS + cells));
        let views = PyByteArray::new_with(py, records.len() * row_bytes, |views| {
            for (row, record) in views.chunks_exact_mut(row_bytes).zip(records.clone()) {
                let (facts, seen) = row.as_chunks_mut().0.split_at_mut(FACTS);
                let [z, counter, blind] = [8, 9, 10].map(|at| u32::from(record[at]));
                facts.copy_from_slice(
                    &[phase, z, word(record, 4), counter, blind].map(u32::to_ne_bytes),
                );
                for (cell, &letter) in seen.iter_mut().zip(&record[CELLS_AT..]) {
                    *cell = u32::from(CELL_NUMBERS[usize::from(letter)]).to_ne_bytes();
                }
            }
            Ok(())
        })?;
        let serials = PyByteArray::new_with(py, records.len() * 8, |serials| {
            for (serial, record) in serials.as_chunks_mut().0.iter_mut().zip(records) {
                *serial = self.serial(word(record, 0) as usize).to_ne_bytes();
            }
            Ok(())
        })?;
        Ok((views, serials))
    }
}

impl BatchReader {
    fn serial(&mut self, id: usize) -> i64 {
        if id >= self.serials.len() {
            self.serials.resize(id + 1, None);
        }
        *self.serials[id].get_or_insert_with(|| {
            self.next_serial += 1;
            self.next_serial - 1
        })
    }
}

struct Batch<'a> {
    phase: u32,
    /// How many are in a view.
    cells: usize,
    /// Of a record, in bytes.
    width: usize,
    dead: &'a [u8],
    records: &'a [u8],
}

fn split(batch: &[u8]) -> Option<Batch<'_>> {
    let (header, rest) = batch.split_at_checked(HEADER_BYTES)?;
    let (cells, width) = ((2 * usize::from(header[1]) + 1).pow(3), usize::from(header[2]));
    let (dead, records) = rest.split_at_checked(4 * word(header, 12) as usize)?;
    (width >= CELLS_AT + cells).then_some(Batch {
        phase: header[0].into(),
        cells,
        width,
        dead,
        records,
    })
}
